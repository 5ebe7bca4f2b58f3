package dev.governedexecutors.internal.executor;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.spi.Permit;
import dev.governedexecutors.spi.PoolHost;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** The races between the grant of a call's slot and whatever ends its wait. Every outcome that is not listed is forbidden. */
public final class CallHandOffs {
    private CallHandOffs() {}

    /** The one slot comes free as the waiting caller is interrupted. */
    @JCStressTest
    @Outcome(id = "ran: succeeded 2 cancelled 0 dropped 0", expect = ACCEPTABLE, desc = "The grant won.")
    @Outcome(id = "cancelled: succeeded 1 cancelled 1 dropped 0", expect = ACCEPTABLE, desc = "The interrupt won.")
    @State
    public static class GrantAgainstInterrupt {
        private final Occupied occupied = new Occupied();
        private String fate;

        @Actor
        public void release() {
            occupied.releaseSoon();
        }

        @Actor
        public void call() {
            Thread.currentThread().interrupt();
            occupied.meet();
            fate = occupied.call();
            fate = Thread.interrupted() ? fate : "the interrupt was lost";
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = occupied.describe(fate);
        }
    }

    /** The one slot comes free as an asynchronous call is cancelled. */
    @JCStressTest
    @Outcome(id = "ran: succeeded 2 cancelled 0 dropped 0", expect = ACCEPTABLE, desc = "It had ended.")
    @Outcome(
            id = "cancelled: succeeded 1 cancelled 1 dropped 0",
            expect = ACCEPTABLE,
            desc = "Queued, granted or started.")
    @State
    public static class GrantAgainstCancel {
        private final Occupied occupied = new Occupied();
        private final CompletableFuture<String> call = occupied.callAsync();

        @Actor
        public void release() {
            occupied.releaseSoon();
        }

        @Actor
        public void cancel() {
            occupied.meet();
            call.cancel(true);
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = occupied.describe(call.isCancelled() ? "cancelled" : call.getNow("not done"));
        }
    }

    /** The one slot comes free as the waiting call's time runs out. */
    @JCStressTest
    @Outcome(id = "ran: succeeded 2 cancelled 0 dropped 0", expect = ACCEPTABLE, desc = "The grant won.")
    @Outcome(id = "refused: succeeded 1 cancelled 0 dropped 1", expect = ACCEPTABLE, desc = "It expired.")
    @State
    public static class GrantAgainstExpiry {
        private final Occupied occupied = new Occupied();
        private final CompletableFuture<String> call = occupied.callAsync();

        @Actor
        public void release() {
            occupied.releaseSoon();
        }

        @Actor
        public void ring() {
            occupied.meet();
            occupied.clock.ringAfter(Duration.ofSeconds(1));
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 =
                    occupied.describe(call.exceptionally(failure -> "refused").getNow("not done"));
        }
    }

    /** A call comes as the only worker ends its task and goes to sleep, and a task follows the call. */
    @JCStressTest
    @Outcome(id = "ran 3", expect = ACCEPTABLE, desc = "The slot went to the call, and back to the worker.")
    @State
    public static class CallAgainstTask {
        private final RacedPool raced = new RacedPool(Duration.ZERO, settings -> settings);
        private String fate;

        @Actor
        public void work() {
            raced.work();
        }

        @Actor
        public void call() {
            raced.meetWorker();
            raced.pool.run(RacedPool::dawdle);
            fate = raced.submitAndWait();
            raced.pool.shutdown();
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = fate + " " + raced.finish().succeeded();
        }
    }

    /** Two calls want the one slot, which lies in the cache. */
    @JCStressTest
    @Outcome(id = "ran ran: succeeded 3 cancelled 0 dropped 0", expect = ACCEPTABLE, desc = "One after the other.")
    @State
    public static class CallsAgainstTheCache {
        private final Occupied occupied = new Occupied();
        private final AtomicInteger inside = new AtomicInteger();
        private String first;
        private String second;

        public CallsAgainstTheCache() {
            occupied.held.release(null);
        }

        private String call() {
            return occupied.pool.call(() -> {
                boolean alone = inside.incrementAndGet() == 1;
                RacedPool.dawdle();
                inside.decrementAndGet();
                return alone ? "ran" : "overlapped";
            });
        }

        @Actor
        public void one() {
            first = call();
        }

        @Actor
        public void other() {
            second = call();
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = occupied.describe(first + " " + second);
        }
    }

    /** A pool whose one slot a call holds. */
    private static final class Occupied {
        final ManualTimer clock = new ManualTimer(Duration.ZERO);
        private final Pool pool =
                Pools.start(GovernedExecutor.builder("raced").maxSize(1).settings(), null, new PoolHost() {}, clock);
        private final Permit held = pool.acquire(pool);
        private volatile boolean releasing;

        Occupied() {
            held.leaveThread();
        }

        void releaseSoon() {
            releasing = true;
            RacedPool.dawdle();
            held.release(null);
        }

        @SuppressWarnings("ThreadPriorityCheck") // To wake from a park would take longer than the race.
        void meet() {
            while (!releasing) {
                Thread.yield();
            }
            RacedPool.dawdle();
        }

        String call() {
            try {
                return pool.call(() -> "ran");
            } catch (CancellationException interrupted) {
                return "cancelled";
            } catch (RejectedExecutionException refused) {
                return "refused";
            }
        }

        CompletableFuture<String> callAsync() {
            return pool.callAsync(() -> CompletableFuture.completedFuture("ran"));
        }

        String describe(String fate) {
            PoolSnapshot now = pool.snapshot();
            PoolSnapshot.Tasks tasks = RacedPool.addingUp(now);
            return now.active() + now.queued() > 0
                    ? "a slot or a place has leaked"
                    : fate + ": succeeded " + tasks.succeeded() + " cancelled " + tasks.cancelled() + " dropped "
                            + tasks.dropped();
        }
    }
}
