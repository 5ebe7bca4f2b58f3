package dev.governedexecutors.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The producers' side of a pool: it appends a task to the inbox while the pool holds fewer tasks than a bound that the
 * floor publishes. The bound never overstates the room, and a task that the door turns away is judged again, exactly,
 * under both locks.
 */
final class Door {
    private static final long UNKNOWN = Long.MIN_VALUE / 2;
    private static final VarHandle LATER = laterHandle();

    final Mutex lock = new Mutex();

    // Guarded by the door's lock.
    private Task tail = new Task(null);
    private long appended;
    private long releasedSeen = UNKNOWN;

    /** Written under the floor's lock. */
    private volatile int bound;

    /** The parked worker that the next producer must wake. Set under the floor's lock; anyone may take it. */
    final AtomicReference<@Nullable Worker> bell = new AtomicReference<>();

    final Inbox inbox = new Inbox(tail);

    /** Accepts the task, unless the pool is at or near a limit. */
    boolean offer(Task task) {
        lock.lock();
        try {
            int room = bound;
            if (appended - releasedSeen >= room) {
                long released = inbox.getAcquire();
                if (appended - released >= room) {
                    return false;
                }
                releasedSeen = released;
            }
            appended++;
            tail.later = task;
            tail = task;
        } finally {
            lock.unlock();
        }
        Worker sleeper = takeBell();
        if (sleeper != null) {
            sleeper.wake();
        }
        return true;
    }

    @Nullable
    Worker takeBell() {
        return bell.get() == null ? null : bell.getAndSet(null);
    }

    /** Under the floor's lock: tells producers how many tasks the floor holds and how many the pool may. */
    void publish(int held, int newBound) {
        inbox.setRelease(inbox.taken - held);
        if (bound != newBound) {
            bound = newBound;
        }
    }

    /** Under both locks, where tasks can be accepted past the inbox, which makes the count released fall. */
    void forgetReleased() {
        releasedSeen = UNKNOWN;
    }

    private static VarHandle laterHandle() {
        try {
            return MethodHandles.lookup().findVarHandle(Task.class, "later", Task.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Task.later", e);
        }
    }

    /**
     * The workers' end of the inbox, guarded by the floor's lock. Its value is the count released: tasks appended less
     * this is what the pool holds.
     */
    @SuppressWarnings("serial")
    static final class Inbox extends AtomicLong {
        private Task head;
        private long taken;

        private Inbox(Task head) {
            this.head = head;
        }

        boolean isEmpty() {
            return head.later == null;
        }

        long taken() {
            return taken;
        }

        @Nullable
        Task poll() {
            Task task = head.later;
            if (task != null) {
                // A future that someone keeps must not keep every task that came after its own.
                LATER.set(head, (Task) null);
                head = task;
                taken++;
            }
            return task;
        }
    }
}
