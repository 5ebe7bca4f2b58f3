package dev.governedexecutors.internal.limiter;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.concurrent.Action;
import dev.governedexecutors.internal.concurrent.DeferredActions;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Runner.Instruction;
import dev.governedexecutors.internal.limiter.Runner.Status;
import dev.governedexecutors.internal.settings.EffectiveSettings;
import dev.governedexecutors.internal.settings.LiveSettings;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Counts a limiter's runners, and decides when one starts, wakes or retires.
 *
 * <p>A runner that is in a future's stages holds no slot, and cannot take a ticket. Another starts in its place while
 * there are fewer runners than the limit. One that stays there is <em>blocked</em>, and is replaced even beyond the limit,
 * up to twice that, so that a stage that blocks does not cost the pool a slot.
 *
 * <p>While a slot is free, one idle runner, the <em>standby</em>, is either awake or registered to be woken by the next
 * submission. When it takes a ticket, it wakes the next standby if there is more work. So one wake-up is in flight at a
 * time, and still every granted ticket starts although the others block.
 */
final class RunnerRegistry {
    private final LiveSettings settings;
    private final ConcurrencyLimit limit;
    private final SlotAllocator allocator;
    private final SubmissionQueue submissions;
    private final Lifecycle lifecycle;
    private final DeferredActions actions;
    private final Supplier<Runner> factory;

    private final LinkedQueue<Runner> starting = new LinkedQueue<>();

    /** The last to go idle is woken first, so that the others can time out. The standby is not among them. */
    private final LinkedQueue<Runner> idle = new LinkedQueue<>();

    /** Those that are delivering or in callbacks, and not yet blocked, in the order they left. */
    private final LinkedQueue<Runner> away = new LinkedQueue<>();

    private @Nullable Runner standby;

    /** Whether the standby may be registered. If not, it is awake, and there is no need to look. */
    private boolean standbyRegistered;

    private int size;
    private int largest;

    /** Includes the blocked ones. */
    private int inCallbacks;

    private int blocked;

    /** A moving mean of how long runners stay in callbacks. */
    private long callbackTime;

    private boolean keepsOne;
    private boolean mustWakeAll;
    private boolean mayNeedReminders;

    /** A runner failed to start. Until the housekeeper's next round, only a submitter tries again. */
    private boolean paused;

    RunnerRegistry(
            LiveSettings settings,
            ConcurrencyLimit limit,
            SlotAllocator allocator,
            SubmissionQueue submissions,
            Lifecycle lifecycle,
            DeferredActions actions,
            Supplier<Runner> factory) {
        this.settings = settings;
        this.limit = limit;
        this.allocator = allocator;
        this.submissions = submissions;
        this.lifecycle = lifecycle;
        this.actions = actions;
        this.factory = factory;
    }

    int size() {
        return size;
    }

    int largest() {
        return Math.max(size, largest);
    }

    /** Runners that could take a ticket, or have one. */
    int available() {
        return size - inCallbacks;
    }

    /** How many runners may be added to the limit, in place of blocked ones. */
    int replacements() {
        return Math.min(blocked, limit.get());
    }

    /** How many slots lack a runner because of callbacks, once every runner that may start has started. */
    int heldUpByCallbacks() {
        return inCallbacks - replacements();
    }

    /** About how long it will be until the runners that are in callbacks return. One that is overdue needs as long again. */
    long untilCallbacksEnd(long now) {
        Runner longest = away.first();
        return blocked > replacements()
                ? Ticker.NEVER
                : Math.max(callbackTime, longest == null ? 0 : now - longest.freeSince());
    }

    /** Whether some runner has yet to finish with the result of a ticket. */
    boolean isDelivering() {
        return !away.isEmpty() || blocked > 0;
    }

    /** Whether no further ticket would get a runner of its own. */
    boolean isComplete() {
        return size >= limit.get() + replacements();
    }

    private boolean isShort() {
        return (!isComplete() && available() < allocator.activeOnRunners()) || (size == 0 && keepsOne);
    }

    /** The shared timer is a daemon, so a process that only has schedules would exit unless one runner stayed. */
    void keepOne(boolean needed) {
        if (needed != keepsOne) {
            keepsOne = needed;
            mustWakeAll |= !needed;
        }
    }

    boolean keepsOne() {
        return keepsOne;
    }

    /** Starts a runner for each granted ticket that lacks one, and has idle ones look at their reasons to stay. */
    void adjust() {
        while (isShort() && !paused && !lifecycle.isClearing()) {
            startOne();
        }
        if (mustWakeAll) {
            forEachIdle(runner -> actions.add(Action.Kind.WAKE, runner::wake));
            mustWakeAll = false;
        }
    }

    void prestart() {
        while (lifecycle.state() == State.RUNNING && size < settings.get().prestartedThreads()) {
            startOne();
        }
    }

    /** Starts the runner that a ticket just accepted needs, if any. Its submitter is to be told if the start fails. */
    @Nullable
    Runner startForSubmitter() {
        if (!isShort()) {
            return null;
        }
        Runner runner = startOne();
        runner.markSubmitterWaiting();
        return runner;
    }

    private Runner startOne() {
        Runner runner = factory.get();
        actions.add(Action.Kind.THREADS, runner::start);
        starting.add(runner);
        allocator.slots().add(runner.slot());
        size++;
        return runner;
    }

    boolean isStarting() {
        return !starting.isEmpty();
    }

    @Nullable
    Runner firstThatFailedToStart() {
        Runner runner = starting.first();
        while (runner != null && runner.startFailure() == null) {
            runner = starting.after(runner);
        }
        return runner;
    }

    void pauseStarts(boolean value) {
        paused = value;
    }

    /** A runner is back under the lock, from wherever it was. */
    void checkIn(Runner runner, long now) {
        if (runner.status() == Status.STARTING) {
            largest = Math.max(largest, size);
            runner.setFreeSince(now);
        } else if (isInCallbacks(runner.status())) {
            callbackTime += (now - runner.freeSince() - callbackTime) / 4;
        }
        if (runner.status() != Status.RETIRED) {
            moveTo(runner, Status.WORKING);
        }
    }

    private void moveTo(Runner runner, Status next) {
        Status status = runner.status();
        if (status == Status.STARTING) {
            starting.remove(runner);
        } else if (runner == standby) {
            standby = null;
            register(null);
        } else if (status == Status.IDLE) {
            idle.remove(runner);
        } else if (status == Status.DELIVERING || status == Status.IN_CALLBACKS) {
            away.remove(runner);
        }
        inCallbacks += (isInCallbacks(next) ? 1 : 0) - (isInCallbacks(status) ? 1 : 0);
        blocked += (next == Status.BLOCKED ? 1 : 0) - (status == Status.BLOCKED ? 1 : 0);
        runner.setStatus(next);
    }

    private static boolean isInCallbacks(Status status) {
        return status == Status.IN_CALLBACKS || status == Status.BLOCKED;
    }

    /** The runner has something to do before it can take another ticket. */
    void markDelivering(Runner runner, boolean toCallbacks) {
        moveTo(runner, toCallbacks ? Status.IN_CALLBACKS : Status.DELIVERING);
        away.add(runner);
    }

    /** Gives up on the runners that have been away since that time, if a ticket waits for them. */
    void replaceBlocked(long since) {
        for (Runner runner;
                allocator.granted() > 0 && (runner = away.first()) != null && runner.freeSince() <= since; ) {
            moveTo(runner, Status.BLOCKED);
        }
    }

    /** Whether some runner has a ticket, or is sure to look for one at once. */
    boolean hasRunnerAtWork() {
        return allocator.running() > allocator.runningWithoutRunner()
                || (standby != null && !standbyRegistered && !polls(standby));
    }

    private static boolean polls(Runner runner) {
        return runner.instruction() == Instruction.POLL;
    }

    /** The runner found no ticket. It becomes the standby, unless one is already on its way. */
    void sendToWait(Runner runner, long now) {
        runner.instruct(Instruction.WAIT);
        boolean looksAgain = runner.prepareToWait(now, retiresAt(runner));
        mayNeedReminders |= runner.needsReminder();
        moveTo(runner, Status.IDLE);
        Runner former = standby;
        if (former != null && !polls(former) && submissions.takeRunnerToWake() == null) {
            idle.add(runner);
            return;
        }
        if (former != null) {
            idle.add(former);
        }
        standby = runner;
        register(looksAgain ? null : runner);
    }

    /** The runner is not needed while the others keep up their pace. No one need wake it, since it will look by itself. */
    void sendToPoll(Runner runner) {
        runner.instruct(Instruction.POLL);
        moveTo(runner, Status.IDLE);
        idle.add(runner);
    }

    /** Sees that some runner will notice new work, and returns the one to wake if there is work already. */
    @Nullable
    Runner appointStandby() {
        if (standby == null ? idle.isEmpty() : !standbyRegistered) {
            return null;
        }
        boolean hasWork = allocator.granted() > 0;
        if (!hasWork && !allocator.hasFreeSlot()) {
            return null;
        }
        if (standby == null) {
            standby = requireNonNull(idle.last());
            idle.remove(standby);
            if (polls(standby)) {
                return null;
            }
            register(standby);
        }
        if (!hasWork && submissions.peek() == null) {
            return null;
        }
        standbyRegistered = false;
        return submissions.takeRunnerToWake();
    }

    private void register(@Nullable Runner runner) {
        if (standbyRegistered || runner != null) {
            standbyRegistered = runner != null;
            submissions.setRunnerToWake(runner);
        }
    }

    /** When a runner that gets no further work should retire. */
    long retiresAt(Runner runner) {
        EffectiveSettings now = settings.get();
        if (size == 1 && keepsOne) {
            return Ticker.NEVER;
        }
        if (lifecycle.state() != State.RUNNING || size - blocked > now.maxSize()) {
            return 0;
        }
        return size > now.keptThreads() ? runner.freeSince() + now.keepAlive() : Ticker.NEVER;
    }

    /** Under both locks, since the submission queue counts on the runners. */
    void retire(Runner runner) {
        if (runner.status() != Status.RETIRED) {
            moveTo(runner, Status.RETIRED);
            allocator.slots().remove(runner.slot());
            size--;
            limit.shrinkTo(size);
        }
    }

    void wakeAll() {
        mustWakeAll = true;
    }

    boolean mayNeedReminders() {
        return mayNeedReminders;
    }

    void remindIdle() {
        forEachIdle(runner -> {
            if (runner.needsReminder()) {
                actions.add(Action.Kind.WAKE, runner::remind);
            }
        });
        mayNeedReminders = false;
    }

    private void forEachIdle(Consumer<Runner> visit) {
        if (standby != null) {
            visit.accept(standby);
        }
        for (Runner runner = idle.first(); runner != null; runner = idle.after(runner)) {
            visit.accept(runner);
        }
    }
}
