package dev.governedexecutors.internal.concurrent;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.governedexecutors.internal.logging.Log;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs actions that may block, in order, on up to a set number of background threads. An action waits only while all of
 * them are busy. Adding one takes no lock and cannot fail; whatever fails later is tried again.
 */
public final class BoundedExecutor {
    private static final long RETRY = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long POLL = TimeUnit.MICROSECONDS.toNanos(100);

    private final String threadName;
    private final IntSupplier maxThreads;
    private final Timer timer;
    private final Runnable onIdle;
    private final Alarm retry;

    /** Newest first. A thread takes the whole stack, and reverses it into {@link #oldest}. */
    private final AtomicReference<@Nullable Action> added = new AtomicReference<>();

    private final AtomicInteger threads = new AtomicInteger();
    private final AtomicLong reserved = new AtomicLong();
    private final AtomicLong taken = new AtomicLong();
    private final AtomicLong finished = new AtomicLong();

    @GuardedBy("this")
    private @Nullable Action oldest;

    private volatile @Nullable Thread latest;

    /** @param onIdle runs whenever the last pending action has finished */
    public BoundedExecutor(String threadName, IntSupplier maxThreads, Timer timer, Runnable onIdle) {
        this.threadName = threadName;
        this.maxThreads = maxThreads;
        this.timer = timer;
        this.onIdle = onIdle;
        this.retry = timer.newAlarm(this::retry);
    }

    public void execute(Runnable body) {
        execute(new Action(Action.Kind.CALLBACK, body));
    }

    /** Does nothing if the flag is set, and else sets it. The body clears it, so that such work never piles up. */
    public void executeOnce(AtomicBoolean queued, Runnable body) {
        Action action = new Action(Action.Kind.CALLBACK, body);
        if (queued.compareAndSet(false, true)) {
            execute(action);
        }
    }

    private void execute(Action action) {
        reserve(1);
        add(action);
        startThread();
    }

    /** Waits at most that long for the pending actions. An interrupt does not end the wait. */
    public void awaitIdle(long nanos) {
        long start = System.nanoTime();
        boolean interrupted = false;
        while (pending() > 0 && System.nanoTime() - start < nanos) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(this, POLL);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** How many actions there have been, counting from {@link #reserve}. */
    public long submitted() {
        return reserved.get();
    }

    /** How many of those a thread has begun. */
    public long started() {
        return taken.get();
    }

    /** How many have yet to finish. */
    public long pending() {
        long done = finished.get();
        return reserved.get() - done;
    }

    public int threads() {
        return threads.get();
    }

    /** The thread that began an action last, while there is any. */
    public @Nullable Thread latestThread() {
        return latest;
    }

    /** Counts actions as pending before they are added. */
    void reserve(int actions) {
        reserved.addAndGet(actions);
    }

    void add(Action action) {
        do {
            action.setNext(added.get());
        } while (!added.compareAndSet(action.next(), action));
    }

    /** Takes over an action that failed, without using any more of this thread's stack than it must. */
    void addForRetry(Action action) {
        reserve(1);
        add(action);
        retryLater();
    }

    /** Starts one thread if an action lacks one. That thread starts the next before it runs anything. */
    void startThread() {
        for (int count; (count = threads.get()) < maxThreads.getAsInt() && count < pending(); ) {
            if (threads.compareAndSet(count, count + 1)) {
                try {
                    timer.startThread(threadName, this::work);
                } catch (Throwable noThread) {
                    threads.decrementAndGet();
                    retryLater();
                }
                return;
            }
        }
    }

    private void retryLater() {
        retry.set(timer.now() + RETRY);
        retry.flush();
    }

    private boolean retry() {
        retry.set(Ticker.NEVER);
        retry.flush();
        startThread();
        return true;
    }

    private void work() {
        Action failed = null;
        try {
            for (Action action; failed == null && (action = poll()) != null; ) {
                startThread();
                failed = action.tryRun() ? null : action;
                Thread.interrupted();
                if (failed != null) {
                    addForRetry(failed);
                }
                if (finished.incrementAndGet() == reserved.get()) {
                    Log.runGuarded(onIdle);
                }
            }
        } finally {
            if (threads.decrementAndGet() == 0) {
                latest = null;
            }
        }
        if (failed != null) {
            retryLater();
        } else if (added.get() != null) {
            // Whoever added it may have counted on this thread.
            startThread();
        }
    }

    private synchronized @Nullable Action poll() {
        if (oldest == null) {
            for (Action action = added.getAndSet(null), older; action != null; action = older) {
                older = action.next();
                action.setNext(oldest);
                oldest = action;
            }
        }
        Action action = oldest;
        if (action != null) {
            oldest = action.next();
            action.setNext(null);
            taken.incrementAndGet();
            latest = Thread.currentThread();
        }
        return action;
    }
}
