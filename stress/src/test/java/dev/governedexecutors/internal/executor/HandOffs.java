package dev.governedexecutors.internal.executor;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.PoolView;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** The races that jcstress runs. Every outcome that is not listed is forbidden. */
public final class HandOffs {
    private static final Duration MOMENT = Duration.ofMillis(1);

    private HandOffs() {}

    /** A task comes as the only worker goes to sleep. */
    @JCStressTest
    @Outcome(id = "ran 2", expect = ACCEPTABLE, desc = "The worker saw it, or was woken.")
    @State
    public static class SubmitAgainstPark {
        private final RacedPool raced = new RacedPool(Duration.ZERO, settings -> settings);
        private String fate;

        @Actor
        public void work() {
            raced.work();
        }

        @Actor
        public void submit() {
            raced.meetWorker();
            fate = raced.submitAndWait();
            raced.pool.shutdown();
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = fate + " " + raced.finish().succeeded();
        }
    }

    /** A task comes as the only worker's keep-alive ends. */
    @JCStressTest
    @Outcome(id = "ran 2", expect = ACCEPTABLE, desc = "The worker stayed, or another started.")
    @State
    public static class SubmitAgainstRetire {
        private final RacedPool raced =
                new RacedPool(MOMENT, settings -> settings.keepAlive(MOMENT).coreSize(0));
        private String fate;

        @Actor
        public void work() {
            raced.work();
        }

        @Actor
        public void submit() {
            raced.meetWorker();
            fate = raced.submitAndWait();
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = fate + " " + raced.finish().succeeded();
        }
    }

    /** A task comes as the pool shuts down and its worker leaves. */
    @JCStressTest
    @Outcome(id = "ran 2", expect = ACCEPTABLE, desc = "Accepted, so it ran.")
    @Outcome(id = "refused 1", expect = ACCEPTABLE, desc = "Too late.")
    @State
    public static class SubmitAgainstShutdown {
        private final RacedPool raced = new RacedPool(Duration.ZERO, settings -> settings);
        private String fate;

        @Actor
        public void shutDown() {
            RacedPool.dawdle();
            raced.pool.shutdown();
            raced.work();
        }

        @Actor
        public void submit() {
            RacedPool.dawdle();
            fate = raced.submitAndWait();
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = fate + " " + raced.finish().succeeded();
        }
    }

    /** A task comes as a second slot opens. The first stays taken until the race is over. */
    @JCStressTest
    @Outcome(id = "ran 2", expect = ACCEPTABLE, desc = "It got the new slot, and a thread.")
    @State
    public static class ResizeAgainstSubmit {
        private final RacedPool raced = new RacedPool(Duration.ZERO, settings -> settings);
        private String fate;
        private volatile boolean resizing;

        @Actor
        public void resize() {
            raced.pool.reconfigure(settings -> {
                resizing = true;
                settings.maxSize(2);
            });
        }

        @Actor
        public void submit() {
            while (!resizing) {
                Thread.onSpinWait();
            }
            RacedPool.dawdle();
            fate = raced.submitAndWait();
        }

        @Arbiter
        public void judge(L_Result result) {
            raced.pool.shutdown();
            raced.work();
            result.r1 = fate + " " + raced.finish().succeeded();
        }
    }

    /** An interrupting cancel comes at any point in a task's life. */
    @JCStressTest
    @Outcome(
            id = "not run: CancellationException: cancelled 1 timed out 0 dropped 0",
            expect = ACCEPTABLE,
            desc = "Before the start.")
    @Outcome(
            id = "run: CancellationException: cancelled 1 timed out 0 dropped 0",
            expect = ACCEPTABLE,
            desc = "While it ran.")
    @Outcome(id = "run: value: cancelled 0 timed out 0 dropped 0", expect = ACCEPTABLE, desc = "After the finish.")
    @State
    public static class CancelAgainstStartAndFinish {
        private final RacedPool raced = new RacedPool(Duration.ZERO, settings -> settings);
        private final Target target = new Target(raced, raced.pool);
        private boolean doneOnReturn;

        @Actor
        public void work() {
            raced.work();
        }

        @Actor
        public void cancel() {
            raced.meetWorker();
            target.future.cancel(true);
            doneOnReturn = target.future.isDone();
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = doneOnReturn ? target.fate() : "not done after cancel";
        }
    }

    /** The alarm for a deadline and a run-timeout comes at any point in a task's life. */
    @JCStressTest
    @Outcome(
            id = "not run: TaskRefusedException: cancelled 0 timed out 0 dropped 1",
            expect = ACCEPTABLE,
            desc = "It expired in the queue.")
    @Outcome(
            id = "run: TaskTimeoutException: cancelled 0 timed out 1 dropped 0",
            expect = ACCEPTABLE,
            desc = "It timed out.")
    @Outcome(id = "run: value: cancelled 0 timed out 0 dropped 0", expect = ACCEPTABLE, desc = "It was in time.")
    @State
    public static class TimeoutAgainstStartAndFinish {
        private final RacedPool raced = new RacedPool(Duration.ZERO, settings -> settings.runTimeout(MOMENT));
        private final Target target = new Target(raced, raced.pool.withDeadline(MOMENT));

        @Actor
        public void work() {
            raced.work();
        }

        @Actor
        public void ring() {
            raced.meetWorker();
            raced.clock.ringAfter(MOMENT);
        }

        @Arbiter
        public void judge(L_Result result) {
            result.r1 = target.fate();
        }
    }

    /** A task to cancel or time out, and one behind it that the interrupt must not reach. The pool is then shut down. */
    private static final class Target {
        final CompletableFuture<?> future;

        private final RacedPool raced;
        private final CompletableFuture<Boolean> nextWasInterrupted;
        private boolean ran;

        Target(RacedPool raced, PoolView view) {
            this.raced = raced;
            // So that the worker starts the target in the same hold of the lock that completes another future.
            CompletableFuture<?> unused = raced.pool.submit(() -> {});
            future = view.submit(() -> {
                ran = true;
                RacedPool.dawdle();
            });
            nextWasInterrupted = raced.pool.submit(() -> Thread.currentThread().isInterrupted());
            raced.pool.shutdown();
        }

        String fate() {
            PoolSnapshot.Tasks tasks = raced.finish();
            if (!future.isDone() || !nextWasInterrupted.isDone()) {
                return "a future was lost";
            }
            boolean nextTimedOut = nextWasInterrupted.isCompletedExceptionally();
            if (!nextTimedOut && nextWasInterrupted.join()) {
                return "the interrupt reached the next task";
            }
            String ending = future.handle((value, thrown) ->
                            thrown == null ? "value" : thrown.getClass().getSimpleName())
                    .join();
            // The alarm may also catch the task before it or the one behind it, but only one task runs at a time.
            boolean otherTimedOut = !ending.equals("TaskTimeoutException") && tasks.timedOut() == 1;
            return (ran ? "run: " : "not run: ") + ending + ": cancelled " + tasks.cancelled() + " timed out "
                    + (tasks.timedOut() - (otherTimedOut ? 1 : 0)) + " dropped " + tasks.dropped();
        }
    }
}
