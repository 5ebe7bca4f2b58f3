package dev.governedexecutors.internal.executor;

import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Admission;
import dev.governedexecutors.internal.limiter.Admission.Simple;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.Loss;
import dev.governedexecutors.internal.limiter.RefusalDetails;
import dev.governedexecutors.internal.limiter.WhenFull;
import dev.governedexecutors.internal.queue.TaskOptions;
import java.util.function.BooleanSupplier;

/** What each rejection policy means for one submitter. Where a policy cannot be followed safely, the submitter is told. */
final class RejectionHandler {
    private final PoolContext pool;
    private final Limiter limiter;
    private final TaskInvoker invoker;
    private final ThreadSource threads;
    private final Ticker ticker;
    private final BooleanSupplier onEventLoop;
    private final BooleanSupplier inTransaction;

    RejectionHandler(
            PoolContext pool,
            TaskInvoker invoker,
            ThreadSource threads,
            Ticker ticker,
            BooleanSupplier onEventLoop,
            BooleanSupplier inTransaction) {
        this.pool = pool;
        this.limiter = pool.limiter();
        this.invoker = invoker;
        this.threads = threads;
        this.ticker = ticker;
        this.onEventLoop = onEventLoop;
        this.inTransaction = inTransaction;
    }

    /** The policy, as far as the task and its submitter can follow it. It asks the host, so it runs outside the locks. */
    WhenFull choose(TaskOptions options) {
        if (options.longLived()) {
            return WhenFull.REFUSE;
        }
        return switch (limiter.settings().policy()) {
            case ABORT, DISCARD -> WhenFull.REFUSE;
            case DISCARD_OLDEST -> WhenFull.EVICT;
            case BLOCK -> onEventLoop.getAsBoolean() ? WhenFull.REFUSE : block();
            case CALLER_RUNS -> {
                if (options.key() != null || onEventLoop.getAsBoolean()) {
                    yield WhenFull.REFUSE;
                }
                yield inTransaction.getAsBoolean() ? block() : WhenFull.RUN_ON_CALLER;
            }
        };
    }

    /** A worker that waited for room might be the one that would have made it. */
    private WhenFull block() {
        ThreadSlot slot = ThreadSlot.current();
        return (slot != null && slot.belongsTo(limiter)) || threads.ownsCurrentThread()
                ? WhenFull.FOLLOW_UP
                : WhenFull.BLOCK;
    }

    /**
     * Deals with any answer but a plain acceptance.
     *
     * @param withPolicy if not, a refusal only makes the result false
     * @param patience the longest that the submitter will wait for room, whatever the settings allow
     */
    boolean handle(Task task, Admission answer, boolean withPolicy, long patience) {
        if (answer instanceof Admission.Blocked blocked) {
            return handle(task, await(blocked, task, patience), withPolicy, patience);
        }
        if (answer instanceof Admission.Refused refused && withPolicy) {
            RefusalDetails refusal = refused.details();
            if (!discards(task, refusal)) {
                throw pool.exceptionFor(refusal);
            }
            task.discard(new Loss(refusal));
        } else if (answer == Simple.RUN_ON_CALLER) {
            invoker.runOnCaller(task, limiter);
        }
        return answer == Simple.ACCEPTED || answer == Simple.RUN_ON_CALLER;
    }

    private boolean discards(Task task, RefusalDetails refusal) {
        return limiter.settings().policy() == RejectionPolicy.DISCARD
                && RefusalDetails.isForWantOfRoom(refusal.reason())
                && !task.isLongLived()
                && task.isDroppable();
    }

    /** An interrupt ends the wait as the timeout does, and stays set. */
    private Admission await(Admission.Blocked blocked, Task task, long patience) {
        long until = Math.min(blocked.since() + Math.min(limiter.settings().blockTimeout(), patience), task.deadline());
        try {
            for (long left = until - blocked.since(); left > 0; left = until - ticker.now()) {
                Admission answer = blocked.await(left);
                if (answer != null) {
                    return answer;
                }
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        return limiter.giveUp(blocked);
    }
}
