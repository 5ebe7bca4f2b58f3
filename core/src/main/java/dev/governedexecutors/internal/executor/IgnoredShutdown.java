package dev.governedexecutors.internal.executor;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.LimiterView;
import dev.governedexecutors.internal.logging.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * For a pool that its host owns and many share. Libraries shut down whatever executor they are given, so such a call only
 * waits, where it would have waited, for the tasks that were accepted before it.
 */
final class IgnoredShutdown extends Shutdown {
    private static final long POLL = TimeUnit.MILLISECONDS.toNanos(2);

    private final Limiter limiter;
    private final AtomicBoolean logged = new AtomicBoolean();

    IgnoredShutdown(Engine engine) {
        super(engine);
        this.limiter = engine.limiter();
    }

    @Override
    void shutdown() {
        if (!hasBegun() && logged.compareAndSet(false, true)) {
            String caller = StackWalker.getInstance()
                    .walk(frames -> frames.filter(frame -> !isOurs(frame.getClassName()))
                            .findFirst()
                            .map(Object::toString)
                            .orElse("an unknown caller"));
            Log.write(log -> log.warn(
                    "Pool '{}' ignored a shutdown from {}, since the application stops it. Further ones are not logged.",
                    limiter.settings().name(),
                    caller));
        }
    }

    private static boolean isOurs(String className) {
        return className.startsWith("dev.governedexecutors.internal.")
                || className.startsWith("dev.governedexecutors.autoconfigure.GovernedTask");
    }

    @Override
    List<Runnable> shutdownNow() {
        shutdown();
        return new ArrayList<>();
    }

    @Override
    boolean shutdown(long nanos) {
        shutdown();
        try {
            return awaitTermination(nanos);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    @Override
    void close() {
        boolean unused = shutdown(Ticker.NEVER);
    }

    @Override
    boolean awaitTermination(long nanos) throws InterruptedException {
        long start = System.nanoTime();
        long calledAt = limiter.now();
        while (UnfinishedTasks.exist(limiter, -1, calledAt, Set.of())) {
            long left = nanos - (System.nanoTime() - start);
            if (left <= 0) {
                return false;
            }
            NANOSECONDS.sleep(Math.min(left, POLL));
        }
        // Once the host has stopped the pool, its idle threads are worth waiting for too.
        return !hasBegun()
                || limiter.inspect(LimiterView::active) > 0
                || super.awaitTermination(nanos - (System.nanoTime() - start));
    }
}
