package dev.governedexecutors.engine;

import org.jspecify.annotations.Nullable;

/** A queue of tasks linked through the tasks themselves, so that any one leaves in constant time. */
final class TaskList {
    private @Nullable Task first;
    private @Nullable Task last;
    private int size;

    @Nullable
    Task first() {
        return first;
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return first == null;
    }

    void add(Task task) {
        Task tail = last;
        if (tail == null) {
            first = task;
        } else {
            tail.next = task;
            task.prev = tail;
        }
        last = task;
        size++;
    }

    void addFirst(Task task) {
        Task head = first;
        if (head == null) {
            last = task;
        } else {
            head.prev = task;
            task.next = head;
        }
        first = task;
        size++;
    }

    void remove(Task task) {
        Task before = task.prev;
        Task after = task.next;
        if (before == null) {
            first = after;
        } else {
            before.next = after;
            task.prev = null;
        }
        if (after == null) {
            last = before;
        } else {
            after.prev = before;
            task.next = null;
        }
        size--;
    }
}
