package dev.governedexecutors.engine;

import org.jspecify.annotations.Nullable;

/** The tasks that hold a place, and who among them is next. Guarded by the floor's lock. */
final class Backlog {
    final Deadlines deadlines = new Deadlines();

    private final TaskList arrivals = new TaskList();

    int size() {
        return arrivals.size();
    }

    void add(Task task) {
        arrivals.add(task);
        if (task.hasDeadline() && task.droppable()) {
            deadlines.add(task);
        }
    }

    void remove(Task task) {
        arrivals.remove(task);
        deadlines.remove(task);
    }

    /** Takes the task whose turn it is, if any. */
    @Nullable
    Task poll() {
        Task task = arrivals.first();
        if (task != null) {
            remove(task);
        }
        return task;
    }

    @Nullable
    Task oldest() {
        return arrivals.first();
    }
}
