package dev.governedexecutors.engine;

import dev.governedexecutors.PoolSnapshot.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;

/** A pool's schedules, and the submission of each run as it falls due. Guarded by the floor's lock. */
final class Agenda {
    private static final Comparator<Schedule<?>> BY_TIME =
            Comparator.<Schedule<?>>comparingLong(schedule -> schedule.dueAt).thenComparingLong(each -> each.order);

    private final Floor floor;

    // Those that wait for their time. While a schedule has a run, it is in neither.
    private final NavigableSet<Schedule<?>> oneOffs = new TreeSet<>(BY_TIME);
    private final NavigableSet<Schedule<?>> periodics = new TreeSet<>(BY_TIME);
    private final Set<Schedule<?>> periodicsInRun = new HashSet<>(0);

    private int size;
    private long added;

    /** While winding down, the last moment whose one-off tasks are waited for; else negative. */
    private long lastCall = -1;

    Agenda(Floor floor) {
        this.floor = floor;
    }

    /** How many places schedules hold. */
    int size() {
        return size;
    }

    /** Under both locks, since it lowers the door's bound. */
    void add(Schedule<?> schedule) {
        size++;
        await(schedule);
    }

    private void await(Schedule<?> schedule) {
        schedule.order = added++;
        (schedule.isPeriodic() ? periodics : oneOffs).add(schedule);
        floor.patrol.comeBy(nextDue());
    }

    /** Under both locks: submits what is due, in order of time, and returns when the next will be. */
    long submitDue(long now) {
        for (long due; (due = nextDue()) <= now; ) {
            boolean oneOff = !oneOffs.isEmpty() && oneOffs.first().dueAt == due;
            Schedule<?> schedule = oneOff ? oneOffs.first() : periodics.first();
            submit(schedule, Math.max(0, due), now);
        }
        return nextDue();
    }

    private Task submit(Schedule<?> schedule, long acceptedAt, long now) {
        Runnable periodic = schedule.periodic;
        (periodic == null ? oneOffs : periodics).remove(schedule);
        RoutedTask run = periodic == null ? (RoutedTask) schedule.future.task : new RoutedTask(periodic, Route.PLAIN);
        if (periodic != null) {
            periodicsInRun.add(schedule);
        }
        run.schedule = schedule;
        run.deadline = Timekeeper.NEVER;
        schedule.run = run;
        floor.accept(run, now);
        run.acceptedAt = acceptedAt;
        return run;
    }

    long nextDue() {
        if (size == 0 || floor.lifecycle.state() == State.SUSPENDED) {
            return Timekeeper.NEVER;
        }
        return Math.min(firstDue(oneOffs), lastCall < 0 ? firstDue(periodics) : Timekeeper.NEVER);
    }

    private static long firstDue(NavigableSet<Schedule<?>> schedules) {
        return schedules.isEmpty() ? Timekeeper.NEVER : schedules.first().dueAt;
    }

    /** A run has left the pool. One that was dropped before it started is still due. */
    void runEnded(Schedule<?> schedule) {
        schedule.run = null;
        periodicsInRun.remove(schedule);
        if (!schedule.over && schedule.isPeriodic() && schedule.nextDueAt < Timekeeper.NEVER) {
            schedule.dueAt = schedule.nextDueAt;
            await(schedule);
            return;
        }
        if (!schedule.over && schedule.isPeriodic()) {
            schedule.future.decide(null, schedule.failure);
            floor.chores.tell(schedule.future::publish);
        }
        schedule.over = true;
        freePlace();
    }

    /** Ends a schedule whose future the caller has decided. */
    void end(Schedule<?> schedule, boolean interrupt) {
        schedule.over = true;
        Task run = schedule.run;
        if (run != null) {
            floor.cancel(run, interrupt);
        } else {
            (schedule.isPeriodic() ? periodics : oneOffs).remove(schedule);
            schedule.future.task.clear();
            freePlace();
        }
    }

    private void freePlace() {
        if (--size == 0) {
            floor.crew.wakeIdle();
        }
    }

    void windDown(long now) {
        if (lastCall < 0) {
            lastCall = now + Timekeeper.nanos(floor.settings.shutdownTimeout());
        }
    }

    void resume() {
        lastCall = -1;
        floor.patrol.comeBy(nextDue());
    }

    /** Whether a one-off task is still to be waited for. */
    boolean hasWork() {
        return size > 0 && floor.lifecycle.state() != State.SUSPENDED && firstDue(oneOffs) <= lastCall;
    }

    /**
     * At shutdown: ends the periodic schedules, and submits the one-off tasks that will not be waited for.
     *
     * @return those tasks, for the caller to drop
     */
    List<Task> close(boolean waitForNone, long now) {
        windDown(now);
        List<Schedule<?>> ending = new ArrayList<>(periodics);
        ending.addAll(periodicsInRun);
        for (Schedule<?> schedule : ending) {
            if (!schedule.over) {
                schedule.future.decide(null, new CancellationException("The scheduler has shut down."));
                floor.chores.tell(schedule.future::publish);
                // A run in progress finishes, and counts by its own result.
                schedule.over = true;
                if (schedule.run == null || schedule.run.state != Task.RUNNING) {
                    end(schedule, false);
                }
            }
        }
        List<Task> late = new ArrayList<>();
        for (Schedule<?> schedule : List.copyOf(oneOffs)) {
            if (waitForNone || schedule.dueAt > lastCall) {
                late.add(submit(schedule, now, now));
            }
        }
        floor.patrol.comeBy(nextDue());
        return late;
    }
}
