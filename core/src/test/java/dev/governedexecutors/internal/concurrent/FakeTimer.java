package dev.governedexecutors.internal.concurrent;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/** Time that moves only when a test says so. Alarms and background work run on the thread that moves it. */
public final class FakeTimer implements Timer {
    private static final long RETRY = Duration.ofMillis(1).toNanos();

    private record Event(long time, long order, Runnable action) {}

    private final TreeSet<Event> events =
            new TreeSet<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::order));
    private final Queue<Runnable> background = new ArrayDeque<>();
    private volatile long now;
    private volatile Executor threads;
    private long added;

    @Override
    public long now() {
        return now;
    }

    /** Runs a test's own action at that time. */
    public void at(long time, Runnable action) {
        Event unused = add(time, action);
    }

    private synchronized Event add(long time, Runnable action) {
        Event event = new Event(time, added++, action);
        events.add(event);
        return event;
    }

    @Override
    public Alarm newAlarm(BooleanSupplier action) {
        return new Alarm() {
            private Event pending;

            @Override
            protected void reschedule() {
                moveTo(dueAt());
            }

            private void moveTo(long time) {
                synchronized (FakeTimer.this) {
                    if (pending != null) {
                        events.remove(pending);
                    }
                    pending = time < NEVER ? add(time, this::ring) : null;
                }
            }

            /** As on the real timer, an action that fails or finds a lock held is tried again. */
            private void ring() {
                try {
                    while (!action.getAsBoolean()) {
                        Thread.onSpinWait();
                    }
                } catch (OutOfMemoryError injected) {
                    moveTo(now + RETRY);
                }
            }
        };
    }

    @Override
    public void startThread(String name, Runnable body) {
        if (threads != null) {
            threads.execute(body);
        } else {
            synchronized (this) {
                background.add(body);
            }
        }
    }

    /** For real workers, which may have background work when no one will move the clock again. */
    public void runBackgroundWorkAtOnce() {
        runBackgroundWorkOn(Runnable::run);
    }

    public void runBackgroundWorkOn(Executor executor) {
        threads = executor;
    }

    public synchronized int alarmsSet() {
        return events.size();
    }

    /** Lets time pass with no alarm going off, as when the timer is late. */
    public synchronized void skip(Duration time) {
        now += time.toNanos();
    }

    public void advance(Duration time) {
        advanceTo(now + time.toNanos());
    }

    public void advanceTo(long time) {
        for (Runnable due; (due = nextBy(time)) != null; ) {
            due.run();
        }
        now = time;
    }

    private synchronized Runnable nextBy(long time) {
        if (!background.isEmpty() || events.isEmpty() || events.first().time() > time) {
            return background.poll();
        }
        Event event = events.pollFirst();
        now = Math.max(now, event.time());
        return event.action();
    }
}
