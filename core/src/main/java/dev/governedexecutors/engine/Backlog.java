package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The tasks that hold a place, and who among them is next. While none has a key, a priority or a tenant, that is one
 * list. Guarded by the floor's lock.
 */
final class Backlog {
    final Deadlines deadlines = new Deadlines();
    final Keys keys = new Keys();

    private final TaskList arrivals = new TaskList();
    private final Timekeeper clock;
    private @Nullable Turns turns;
    private int scheduledRuns;

    Backlog(Timekeeper clock) {
        this.clock = clock;
    }

    int size() {
        return arrivals.size();
    }

    /** The tasks here that use their schedule's place, and not one of their own. */
    int scheduledRuns() {
        return scheduledRuns;
    }

    /** Notes an accepted task's key, if any, and says whether it may start. */
    boolean claimTurn(Task task) {
        return !(task instanceof RoutedTask routed)
                || routed.route().key() == null
                || keys.join(routed, requireNonNull(routed.route().key()));
    }

    /** A task has left the pool, so the next of its key is ready. */
    void passTurn(RoutedTask task) {
        Turns.Entry next = keys.leave(task);
        if (next != null) {
            requireNonNull(turns).ready(next);
        }
    }

    void add(Task task, boolean ready) {
        if (turns == null && task.route().reorders()) {
            turns = new Turns();
            for (Task earlier = arrivals.first(); earlier != null; earlier = earlier.next) {
                index(turns, earlier, true);
            }
        }
        arrivals.add(task);
        if (turns != null) {
            index(turns, task, ready);
        }
        if (task.hasDeadline() && task.droppable()) {
            deadlines.add(task);
        }
        scheduledRuns += task.schedule() == null ? 0 : 1;
    }

    private void index(Turns index, Task task, boolean ready) {
        Turns.Entry entry = index.add(task);
        task.holder = entry;

        if (ready) {
            index.ready(entry);
        } else {
            keys.follow(entry);
        }
    }

    void remove(Task task) {
        arrivals.remove(task);
        deadlines.remove(task);
        scheduledRuns -= task.schedule() == null ? 0 : 1;
        if (turns != null) {
            Turns.Entry entry = (Turns.Entry) requireNonNull(task.holder);
            task.holder = null;

            turns.remove(entry);
            if (!entry.ready) {
                keys.unfollow(entry);
            }
            turns = arrivals.isEmpty() ? null : turns;
        }
    }

    /** Takes the task whose turn it is, if any. */
    @Nullable
    Task poll() {
        Task task = turns == null ? arrivals.first() : turns.next(clock);
        if (task != null) {
            remove(task);
        }
        return task;
    }

    @Nullable
    Task oldest() {
        return arrivals.first();
    }

    /** The oldest task of the lowest priority. */
    @Nullable
    Task leastImportant() {
        return turns == null ? arrivals.first() : turns.leastImportant();
    }

    int queuedBy(String tenant) {
        return turns == null ? 0 : turns.queuedBy(tenant);
    }

    /** About how many queued tasks would start before a newcomer, its own key aside. */
    long ahead(Route route, int slots) {
        if (turns == null) {
            return route.priority() > 0
                    ? 0
                    : route.tenant() != null && route.priority() == 0 ? Math.min(1, size()) : size();
        }
        long all = turns.ahead(route, false);
        // However long its line, a key holds one slot, and the ready tasks share the rest.
        int rest = slots - keys.withFollowers();
        return rest <= 0 || rest == slots ? all : Math.min(all, turns.ahead(route, true) * slots / rest);
    }
}
