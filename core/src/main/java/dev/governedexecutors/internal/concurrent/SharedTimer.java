package dev.governedexecutors.internal.concurrent;

import dev.governedexecutors.internal.collections.SortedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Real time, and the one timer thread that all pools share. It takes no lock: other threads push changed alarms onto a
 * stack, and only the timer's thread sorts them. That thread ends when no alarm has been set for two seconds.
 *
 * <p>It also keeps background threads for two seconds, for any pool to reuse. No pool waits for one of those: if none is
 * idle, another starts.
 */
public final class SharedTimer implements Timer {
    private static final long ORIGIN = System.nanoTime();
    private static final long KEEP_ALIVE = TimeUnit.SECONDS.toNanos(2);
    private static final long RETRY = TimeUnit.MILLISECONDS.toNanos(1);

    /** After the constants, which its fields need. */
    public static final SharedTimer INSTANCE = new SharedTimer();

    private final ThreadFactory timerThreads = daemons("timer-");
    private final Executor background = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, KEEP_ALIVE, TimeUnit.NANOSECONDS, new SynchronousQueue<>(), daemons("idle-"));
    private final AtomicReference<@Nullable Thread> thread = new AtomicReference<>();
    private final AtomicReference<@Nullable Entry> changed = new AtomicReference<>();

    /** Only the timer's thread touches this. */
    private final SortedQueue<Entry> alarms = new SortedQueue<>();

    private SharedTimer() {}

    private static ThreadFactory daemons(String role) {
        return new NamedThreadFactory("governed-executors-" + role, true, SharedTimer.class.getClassLoader());
    }

    @Override
    public long now() {
        return System.nanoTime() - ORIGIN;
    }

    @Override
    public Alarm newAlarm(BooleanSupplier action) {
        return new Entry(action);
    }

    @Override
    public void startThread(String name, Runnable body) {
        background.execute(() -> {
            Thread self = Thread.currentThread();
            String idleName = self.getName();
            self.setName(name);
            try {
                body.run();
            } finally {
                self.setName(idleName);
            }
        });
    }

    private final class Entry extends Alarm {
        private final BooleanSupplier action;
        private final SortedQueue.Node<Entry> node = new SortedQueue.Node<>(this, 0);
        private final AtomicBoolean pushed = new AtomicBoolean();
        private @Nullable Entry nextChanged;

        Entry(BooleanSupplier action) {
            this.action = action;
        }

        @Override
        protected void reschedule() {
            if (pushed.compareAndSet(false, true)) {
                do {
                    nextChanged = changed.get();
                } while (!changed.compareAndSet(nextChanged, this));
            }
            wakeThread();
        }
    }

    private void wakeThread() {
        Thread running = thread.get();
        if (running != null) {
            LockSupport.unpark(running);
            return;
        }
        Thread fresh = timerThreads.newThread(this::run);
        if (thread.compareAndSet(null, fresh)) {
            try {
                fresh.start();
            } catch (Throwable noThread) {
                thread.set(null);
                throw noThread;
            }
        }
    }

    private void run() {
        long lastBusyAt = now();
        while (true) {
            sortChanged();
            long now = now();
            Entry first = alarms.first();
            lastBusyAt = first == null ? lastBusyAt : now;
            long wakeAt = alarms.firstKey(lastBusyAt + KEEP_ALIVE);
            if (wakeAt > now) {
                Thread.interrupted();
                LockSupport.parkNanos(this, wakeAt - now);
            } else if (first != null) {
                fire(first, now);
            } else if (retires()) {
                return;
            }
        }
    }

    private void sortChanged() {
        for (Entry entry = changed.getAndSet(null), next; entry != null; entry = next) {
            next = entry.nextChanged;
            entry.nextChanged = null;
            entry.pushed.set(false);
            alarms.remove(entry.node);
            long dueAt = entry.dueAt();
            if (dueAt < NEVER) {
                // An alarm that is set in the past must not go before others that are already due.
                alarms.add(entry.node, Math.max(dueAt, now()));
            }
        }
    }

    private void fire(Entry entry, long now) {
        alarms.remove(entry.node);
        boolean done;
        try {
            done = entry.action.getAsBoolean();
        } catch (Throwable noMemory) {
            done = false;
        }
        if (!done) {
            alarms.add(entry.node, now + RETRY);
        }
    }

    /** Whoever pushes an alarm after this has looked finds no thread, and starts one. */
    private boolean retires() {
        thread.set(null);
        return changed.get() == null || !thread.compareAndSet(null, Thread.currentThread());
    }
}
