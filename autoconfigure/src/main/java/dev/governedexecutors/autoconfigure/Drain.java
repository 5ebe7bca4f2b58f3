package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.Setting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Waits until all pools are empty at once, then suspends them. Until then they stay open, so a task can hand work to
 * another pool.
 *
 * <p>A pool that stays busy for its own {@code shutdown-timeout} is suspended ahead of the rest. The whole wait ends
 * at the longest timeout among the pools that have had work, however the work moves between them.
 */
final class Drain {
    private static final Logger log = LoggerFactory.getLogger(Drain.class);

    /** How long interrupted tasks get to clean up. */
    static final Duration GRACE = Duration.ofSeconds(1);

    private static final long POLL_MILLIS = 10;

    private final Supplier<List<GovernedExecutor>> pools;
    private final Set<GovernedExecutor> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Member> members = new ArrayList<>();
    private final long start = System.nanoTime();
    private long limit;

    Drain(Supplier<List<GovernedExecutor>> pools) {
        this.pools = pools;
    }

    /** Takes in the pools not seen yet, since a draining task may build one. Returns whether there were any. */
    private boolean enrol() {
        int before = members.size();
        for (GovernedExecutor pool : pools.get()) {
            if (seen.add(pool)) {
                members.add(new Member(pool));
                // Periodic runs would otherwise keep their pool, and those they hand work to, from ever being quiet.
                if (pool instanceof GovernedScheduler scheduler) {
                    scheduler.windDown();
                }
            }
        }
        return members.size() > before;
    }

    void run() {
        enrol();
        try {
            awaitQuiet();
            members.forEach(Member::suspend);
            for (Member member : members) {
                member.pool.awaitIdle(Duration.ofNanos(member.graceLeft()));
            }
        } catch (InterruptedException e) {
            members.forEach(Member::suspend);
            Thread.currentThread().interrupt();
        }
    }

    private void awaitQuiet() throws InterruptedException {
        // Within one round a task may hand work to a pool already looked at. The next round would see that pool's
        // count move, so two quiet rounds prove that all were empty between them.
        int quietRounds = 0;
        while (quietRounds < 2) {
            boolean quiet = !enrol();
            for (Member member : members) {
                quiet &= member.isQuiet();
            }
            if (quiet) {
                quietRounds++;
            } else if (elapsed() < limit) {
                quietRounds = 0;
                TimeUnit.MILLISECONDS.sleep(POLL_MILLIS);
            } else {
                return;
            }
        }
    }

    private long elapsed() {
        return System.nanoTime() - start;
    }

    private final class Member {
        private final GovernedExecutor pool;
        private long submitted;
        private long lastIdle = elapsed();
        private long suspendedAt = -1;

        Member(GovernedExecutor pool) {
            this.pool = pool;
            this.submitted = pool.snapshot().tasks().submitted();
        }

        boolean isQuiet() throws InterruptedException {
            boolean idle = pool.awaitIdle(Duration.ZERO);
            if (suspendedAt >= 0) {
                return idle || graceLeft() == 0;
            }
            long before = submitted;
            submitted = pool.snapshot().tasks().submitted();
            long timeout = pool.settings().shutdownTimeout().toNanos();
            if (idle) {
                lastIdle = elapsed();
            } else if (elapsed() - lastIdle >= timeout) {
                suspend();
            }
            boolean quiet = idle && submitted == before;
            if (!quiet) {
                limit = Math.max(limit, timeout);
            }
            return quiet;
        }

        void suspend() {
            if (suspendedAt >= 0) {
                return;
            }
            int running = pool.snapshot().active();
            int neverStarted = pool.suspend();
            suspendedAt = elapsed();
            if (running > 0 || neverStarted > 0) {
                log.error(
                        "Pool '{}' did not drain within shutdown-timeout {}: {} queued tasks never started, and {}"
                                + " running tasks were interrupted. Raise shutdown-timeout or lower queue-capacity.",
                        pool.name(),
                        pool.settings().text(Setting.SHUTDOWN_TIMEOUT),
                        neverStarted,
                        running);
            }
        }

        long graceLeft() {
            return Math.max(0, suspendedAt + GRACE.toNanos() - elapsed());
        }
    }
}
