package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The queued tasks that can expire, earliest first. A binary heap in which each task knows its index, so that any one
 * leaves in logarithmic time, which {@code PriorityQueue} cannot do. Guarded by the floor's lock.
 */
final class Deadlines {
    private static final int SMALL = 16;

    /** From index 1, so that a task's index of 0 means that it is not here. */
    private @Nullable Task[] heap = new Task[2];

    private int size;

    @Nullable
    Task earliest() {
        return heap[1];
    }

    void add(Task task) {
        if (++size == heap.length) {
            heap = Arrays.copyOf(heap, 2 * size);
        }
        sift(task, size);
    }

    void remove(Task task) {
        int index = task.deadlineIndex;
        if (index == 0) {
            return;
        }
        task.deadlineIndex = 0;
        Task last = at(size);
        heap[size--] = null;
        if (last != task) {
            sift(last, index);
        }
        if (heap.length > SMALL && size < heap.length / 8) {
            heap = Arrays.copyOf(heap, heap.length / 2);
        }
    }

    private void sift(Task task, int from) {
        int index = from;
        while (index > 1 && at(index / 2).deadline > task.deadline) {
            put(at(index / 2), index);
            index /= 2;
        }
        for (int child = 2 * index; child <= size; child = 2 * index) {
            if (child < size && at(child + 1).deadline < at(child).deadline) {
                child++;
            }
            if (at(child).deadline >= task.deadline) {
                break;
            }
            put(at(child), index);
            index = child;
        }
        put(task, index);
    }

    private Task at(int index) {
        return requireNonNull(heap[index]);
    }

    private void put(Task task, int index) {
        heap[index] = task;
        task.deadlineIndex = index;
    }
}
