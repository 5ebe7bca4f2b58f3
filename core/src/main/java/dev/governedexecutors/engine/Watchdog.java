package dev.governedexecutors.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Real time: the one timer thread that all pools share, and the couriers that run user code on its behalf. There is
 * a courier for each callback that blocks, so that none delays another. All of them end when there is nothing to do.
 */
final class Watchdog implements Timekeeper {
    static final Watchdog SHARED = new Watchdog();

    private static final long ORIGIN = System.nanoTime();

    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, daemons("timer-"));
    private final Executor couriers =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 2, SECONDS, new SynchronousQueue<>(), daemons("courier-"));

    private Watchdog() {
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(2, SECONDS);
        timer.allowCoreThreadTimeOut(true);
    }

    private static ThreadFactory daemons(String role) {
        return new NamedThreads("governed-executors-" + role, true, Watchdog.class.getClassLoader());
    }

    @Override
    public long now() {
        return System.nanoTime() - ORIGIN;
    }

    @Override
    public Runnable at(long time, Runnable action) {
        Future<?> pending = timer.schedule(() -> Guard.run(action), time - now(), NANOSECONDS);
        return () -> pending.cancel(false);
    }

    @Override
    public void handOff(Runnable action) {
        try {
            couriers.execute(action);
        } catch (OutOfMemoryError noThread) {
            // Holding up the timer is the lesser harm: the alternative is a future that never completes.
            action.run();
        }
    }
}
