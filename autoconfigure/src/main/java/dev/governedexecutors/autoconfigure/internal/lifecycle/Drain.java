package dev.governedexecutors.autoconfigure.internal.lifecycle;

import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.Setting;
import dev.governedexecutors.autoconfigure.internal.pools.PoolRegistry;
import dev.governedexecutors.spi.HostedPool;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Waits until all pools are quiet at once. They stay open, so a task can hand work to another pool, and a bean can submit
 * as it stops. A context that closes waits several times, and all those waits share each pool's {@code shutdown-timeout}.
 *
 * <p>A pool that stays busy for its own timeout has its tasks abandoned. However the work moves between pools, all waiting
 * ends soon after the longest timeout among those that have had work. One thread uses a drain at a time.
 */
final class Drain {
    private static final Logger log = LoggerFactory.getLogger(Drain.class);

    /** How long interrupted tasks get to clean up. Tasks that come after the timeout get as long again. */
    static final Duration GRACE = Duration.ofSeconds(1);

    private static final long POLL_MILLIS = 5;

    private final PoolRegistry registry;
    private final boolean abandons;
    private final Map<HostedPool, Member> members = new LinkedHashMap<>();
    private long waited;
    private long limit;

    /**
     * Which of a pool's tasks a wait is for, by when they were accepted on the pool's clock.
     *
     * @param whileFinishing whether to stop waiting for the pool once its tasks have stopped finishing
     * @see HostedPool#hasUnfinished
     */
    record Window(long runningAfter, long acceptedBy, boolean whileFinishing) {
        static final Window ALL = new Window(-1, Long.MAX_VALUE, false);
    }

    /** One that does not abandon only stops waiting when the time is up. */
    Drain(PoolRegistry registry, boolean abandons) {
        this.registry = registry;
        this.abandons = abandons;
    }

    void awaitQuiet(Function<HostedPool, Window> windows) {
        Map<HostedPool, Window> chosen = new HashMap<>();
        // Within one round a task may hand work to a pool already looked at. The next round would see that pool's
        // count move, so two quiet rounds prove that all were empty between them.
        for (int quietRounds = 0; quietRounds < 2; ) {
            boolean quiet = true;
            for (HostedPool pool : registry.hostedPools()) {
                Member member = members.computeIfAbsent(pool, Member::new);
                quiet &= member.isQuiet(chosen.computeIfAbsent(pool, windows));
            }
            quietRounds = quiet ? quietRounds + 1 : 0;
            if (!quiet && (waited >= limit + (abandons ? 2 * GRACE.toNanos() : 0) || !pause())) {
                return;
            }
        }
    }

    /** Gives threads that have just been interrupted time to end their tasks. */
    void awaitEndOf(HostedPool pool, List<Thread> interrupted) {
        long until = waited + GRACE.toNanos();
        while (waited < until
                && pool.running(Integer.MAX_VALUE).stream().anyMatch(task -> interrupted.contains(task.thread()))
                && pause()) {
            limit += TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS);
        }
    }

    private boolean pause() {
        long start = System.nanoTime();
        try {
            TimeUnit.MILLISECONDS.sleep(POLL_MILLIS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            waited += System.nanoTime() - start;
        }
    }

    /** A task that calls {@code System.exit} waits there for the shutdown hook, which is what closes the context. */
    private static boolean isExiting(Thread thread) {
        return Stream.of(thread.getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals(Runtime.class.getName())
                        && frame.getMethodName().equals("exit"));
    }

    private static Stream<Thread> threadsOf(HostedPool pool) {
        return pool.running(Integer.MAX_VALUE).stream().map(PoolSnapshot.Running::thread);
    }

    private final class Member {
        private final HostedPool pool;
        private final boolean owned;

        /** A parent context's pool goes on with other work, so only what it held at first is waited for. */
        private final Window shared;

        private final Set<Thread> givenUp = new HashSet<>();
        private List<Thread> interrupted = List.of();
        private long submitted;
        private long finished;
        private long finishedAt = waited;
        private long idleAt = waited;
        private long abandonedAt = -1;

        Member(HostedPool pool) {
            this.pool = pool;
            this.owned = registry.owns(pool);
            this.shared = new Window(-1, pool.now(), false);
            this.submitted = pool.snapshot().tasks().submitted();
            threadsOf(pool).filter(Drain::isExiting).forEach(givenUp::add);
            // Periodic runs would otherwise keep their pool, and those they hand work to, from ever being quiet.
            if (owned && pool instanceof GovernedScheduler scheduler) {
                scheduler.windDown();
            }
        }

        boolean isQuiet(Window wanted) {
            Window window = owned ? wanted : shared;
            if (!interrupted.isEmpty() && waited - abandonedAt >= GRACE.toNanos()) {
                threadsOf(pool).filter(interrupted::contains).forEach(givenUp::add);
                interrupted = List.of();
            }
            boolean busy = pool.hasUnfinished(window.runningAfter(), window.acceptedBy(), givenUp);
            PoolSnapshot now = pool.snapshot();
            boolean moved = window.acceptedBy() == Long.MAX_VALUE && now.tasks().submitted() != submitted;
            submitted = now.tasks().submitted();
            if (now.runTime().count() != finished) {
                finished = now.runTime().count();
                finishedAt = waited;
            }
            if (window.whileFinishing()
                    && waited - finishedAt
                            >= Math.max(GRACE.toNanos(), now.runTime().p99().toNanos())) {
                return true;
            }
            long timeout = now.settings().shutdownTimeout().toNanos();
            if (busy || moved) {
                limit = Math.max(limit, timeout);
            }
            if (!busy) {
                idleAt = waited;
            } else if (abandons && owned && abandonedAt < 0 && (waited - idleAt >= timeout || waited >= limit)) {
                abandon(now);
            }
            return !busy && !moved;
        }

        private void abandon(PoolSnapshot now) {
            int neverStarted = pool.abandonTasks();
            interrupted = threadsOf(pool).toList();
            abandonedAt = waited;
            log.error(
                    "Pool '{}' did not drain within shutdown-timeout {}: {} queued tasks never started, and {}"
                            + " were still running. Running tasks are now interrupted, but calls are not."
                            + " Raise shutdown-timeout or lower queue-capacity.",
                    pool.name(),
                    now.settings().text(Setting.SHUTDOWN_TIMEOUT),
                    neverStarted,
                    now.active());
        }
    }
}
