package dev.governedexecutors.engine;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/** Time that moves only when a test says so. Alarms, and what they hand off, run on the thread that moves it. */
final class FakeClock implements Timekeeper {
    private record Alarm(long time, long order, Runnable action) {}

    private final Queue<Alarm> alarms =
            new PriorityQueue<>(Comparator.comparingLong(Alarm::time).thenComparingLong(Alarm::order));
    private final Queue<Runnable> handedOff = new ArrayDeque<>();
    private volatile long now;
    private volatile boolean atOnce;
    private long set;

    @Override
    public long now() {
        return now;
    }

    @Override
    public synchronized Runnable at(long time, Runnable action) {
        Alarm alarm = new Alarm(time, set++, action);
        alarms.add(alarm);
        return () -> {
            synchronized (this) {
                alarms.remove(alarm);
            }
        };
    }

    @Override
    public void handOff(Runnable action) {
        if (atOnce) {
            action.run();
        } else {
            synchronized (this) {
                handedOff.add(action);
            }
        }
    }

    /** For real workers, which may hand something off when no one will move the clock again. */
    void handOffAtOnce() {
        atOnce = true;
    }

    synchronized int alarmsSet() {
        return alarms.size();
    }

    /** Lets time pass with no alarm going off, as when the timer is late. */
    synchronized void skip(Duration time) {
        now += time.toNanos();
    }

    void advance(Duration time) {
        advanceTo(now + time.toNanos());
    }

    void advanceTo(long time) {
        for (Runnable due; (due = nextBy(time)) != null; ) {
            due.run();
        }
        now = time;
    }

    private synchronized Runnable nextBy(long time) {
        if (!handedOff.isEmpty() || alarms.isEmpty() || alarms.peek().time() > time) {
            return handedOff.poll();
        }
        Alarm alarm = alarms.remove();
        now = Math.max(now, alarm.time());
        return alarm.action();
    }
}
