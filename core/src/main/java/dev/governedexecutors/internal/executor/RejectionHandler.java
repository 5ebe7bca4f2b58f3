package dev.governedexecutors.internal.executor;

import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Admission;
import dev.governedexecutors.internal.limiter.Admission.Simple;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.Loss;
import dev.governedexecutors.internal.limiter.RefusalDetails;
import dev.governedexecutors.internal.limiter.Ticket;
import dev.governedexecutors.internal.limiter.WhenFull;
import dev.governedexecutors.internal.queue.TaskOptions;
import dev.governedexecutors.spi.Acceptance;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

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

    /** What an acceptance comes to, for this submitter and under the policy in force. */
    Acceptance resolve(Acceptance asked) {
        if (asked == Acceptance.CHAINED) {
            return ThreadSlot.runsFollowUp() ? resolve(Acceptance.FOLLOW_UP) : Acceptance.ORDINARY;
        }
        RejectionPolicy policy = limiter.settings().policy();
        boolean discards = policy == RejectionPolicy.DISCARD || policy == RejectionPolicy.DISCARD_OLDEST;
        return asked == Acceptance.FOLLOW_UP && discards ? Acceptance.BEST_EFFORT : asked;
    }

    /** The policy, as far as the task and its submitter can follow it. It asks the host, so it runs outside the locks. */
    WhenFull choose(Ticket task, TaskOptions options) {
        if (options.longLived()) {
            return resubmitsItself((Task) task) ? WhenFull.FOLLOW_UP : WhenFull.REFUSE;
        }
        if (options.neverQueues()) {
            return byPolicy(options) == WhenFull.RUN_ON_CALLER ? WhenFull.RUN_ON_CALLER : WhenFull.REFUSE;
        }
        if (options.exceedsCapacity()) {
            return options.acceptance() == Acceptance.RESERVED ? WhenFull.ACCEPT : WhenFull.FOLLOW_UP;
        }
        return byPolicy(options);
    }

    private WhenFull byPolicy(TaskOptions options) {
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

    /** Like {@link #choose}, for a task that must not run on its caller. */
    WhenFull chooseOffCaller(Ticket task, TaskOptions options) {
        WhenFull chosen = choose(task, options);
        return chosen != WhenFull.RUN_ON_CALLER ? chosen : options.neverQueues() ? WhenFull.REFUSE : block();
    }

    /** For a caller that only asks for room. */
    WhenFull chooseWaitOrRefusal() {
        RejectionPolicy policy = limiter.settings().policy();
        boolean waits = policy == RejectionPolicy.BLOCK || policy == RejectionPolicy.CALLER_RUNS;
        return waits && !onEventLoop.getAsBoolean() ? block() : WhenFull.REFUSE;
    }

    /** A poll loop that starts over submits itself as its last act, while it still holds the slot that it will need. */
    private boolean resubmitsItself(Task task) {
        ThreadSlot slot = ThreadSlot.current();
        return slot != null
                && slot.belongsTo(limiter)
                && slot.ticket() instanceof Task running
                && running.original() == task.original();
    }

    /** A worker or a call that waited for room might be the one that would have made it. */
    private WhenFull block() {
        ThreadSlot slot = ThreadSlot.current();
        return (slot != null && slot.belongsTo(limiter))
                        || HeldSlot.holds(HeldSlot.innermost(), limiter, null)
                        || threads.ownsCurrentThread()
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
            long until = Math.min(blocked.since() + patience, task.deadline());
            return handle(task, await(blocked, () -> until), withPolicy, patience);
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

    /**
     * Waits for {@code block-timeout} at most. An interrupt ends the wait as the timeout does, and stays set.
     *
     * @param givesUpAt an earlier time to stop at, asked again whenever it is reached
     */
    Admission await(Admission.Blocked blocked, LongSupplier givesUpAt) {
        long timeoutAt = blocked.since() + limiter.settings().blockTimeout();
        try {
            for (long now = blocked.since(), until;
                    (until = Math.min(timeoutAt, givesUpAt.getAsLong())) > now;
                    now = ticker.now()) {
                Admission answer = blocked.await(until - now);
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
