package dev.governedexecutors.engine;

import dev.governedexecutors.Refusal.Reason;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Submitters that wait for room, under {@code block}. Whoever makes room hands it to the first of them, under the
 * floor's lock, so that a newcomer cannot take it.
 */
final class WaitingRoom {
    private final Floor floor;
    private final ArrayDeque<Waiter> waiters = new ArrayDeque<>(0);

    WaitingRoom(Floor floor) {
        this.floor = floor;
    }

    boolean isEmpty() {
        return waiters.isEmpty();
    }

    /** Under both locks, which shuts the door until the room is empty again. */
    Waiter join(Task task, Reason reason) {
        Waiter waiter = new Waiter(task, reason);
        waiters.add(waiter);
        return waiter;
    }

    /** Answers each waiter that can be answered. */
    void admit() {
        if (waiters.isEmpty()) {
            return;
        }
        floor.collect();
        long now = floor.clock.now();
        for (Iterator<Waiter> each = waiters.iterator(); each.hasNext(); ) {
            Waiter waiter = each.next();
            Reason reason = floor.admission.admit(waiter.task, now);
            if (reason != null && Overflow.appliesTo(reason)) {
                waiter.reason = reason;
                if (floor.hasFreeSlot()) {
                    // Its key keeps it from that slot, but another may have it.
                    continue;
                }
                return;
            }
            each.remove();
            waiter.answer(reason, now);
            floor.chores.run(() -> LockSupport.unpark(waiter.thread));
        }
    }

    /** One submitter. */
    final class Waiter {
        private final Thread thread = Thread.currentThread();
        private final Task task;
        private final long since;
        private Reason reason;
        private @Nullable Verdict refusal;
        private volatile boolean answered;

        private Waiter(Task task, Reason reason) {
            this.task = task;
            this.reason = reason;
            this.since = task.acceptedAt;
        }

        private void answer(@Nullable Reason refused, long now) {
            if (refused != null) {
                floor.losses.reject(task, refused, now);
                refusal = floor.losses.refusal(task, refused, now);
            }
            answered = true;
        }

        /**
         * Outside the locks: waits for an answer. An interrupt ends the wait as the timeout does, and stays set.
         *
         * @return null if the task was accepted
         */
        @Nullable
        Verdict await(long timeout) {
            long until = Math.min(since + timeout, task.deadline);
            long left = until - since;
            while (!answered && left > 0 && !thread.isInterrupted()) {
                LockSupport.parkNanos(this, left);
                left = until - floor.clock.now();
            }
            if (!answered) {
                floor.lockAll();
                try {
                    if (waiters.remove(this)) {
                        long now = floor.clock.now();
                        answer(now >= task.deadline ? Reason.DEADLINE : reason, now);
                    }
                } finally {
                    floor.unlock();
                }
            }
            return refusal;
        }
    }
}
