package dev.governedexecutors.internal.limiter;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.internal.concurrent.Action;
import dev.governedexecutors.internal.concurrent.Alarm;
import dev.governedexecutors.internal.concurrent.BackgroundThreads;
import dev.governedexecutors.internal.concurrent.Caller;
import dev.governedexecutors.internal.concurrent.DeferredActions;
import dev.governedexecutors.internal.concurrent.StackReserve;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Admission.Simple;
import dev.governedexecutors.internal.queue.BlockedQueue;
import dev.governedexecutors.internal.queue.KeyTable;
import dev.governedexecutors.internal.queue.TaskOptions;
import dev.governedexecutors.internal.queue.WaitQueue;
import dev.governedexecutors.internal.settings.EffectiveSettings;
import dev.governedexecutors.internal.settings.LiveSettings;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** All that the limiter's lock guards: the parts, how they fit together, and the invariants that hold between them. */
final class LimiterState {
    final LiveSettings settings;
    final Lifecycle lifecycle;
    final StatsCounter stats = new StatsCounter();
    final BlockedQueue blocked = new BlockedQueue();
    final DeferredActions actions;
    final WaitQueue queue;
    final ScheduleQueue schedules;
    final SlotAllocator allocator;
    final RunnerRegistry runners;
    final OverloadController overload;
    final RefusalFactory refusals;
    final DropHandler drops;
    final AdmissionController admission;
    final Dispatcher dispatcher;
    final CallDispatcher calls;
    final CachedCalls cached;
    final ShutdownHandler shutdown;

    private final Ticker ticker;
    private final LimiterOwner owner;
    private final SubmissionQueue submissions;
    private final KeyTable keys;
    private final HousekeepingAlarm alarm;
    private final LossLog log;
    private final SamplingTrigger sampling;
    private final Housekeeper housekeeper;

    /** Asynchronous calls that have ended, and whose futures are being completed. */
    private int deliveringCalls;

    /** Whether the last attempt to restore the invariants had to leave something for the housekeeper. */
    private boolean behind;

    /** Whether the bounds and the runners can change only if the number of slots in use does. */
    private boolean steady;

    LimiterState(
            LiveSettings settings,
            Lifecycle lifecycle,
            SubmissionQueue submissions,
            KeyTable keys,
            SlotCache cache,
            Alarm housekeeping,
            BackgroundThreads background,
            LimiterOwner owner,
            Ticker ticker) {
        this.settings = settings;
        this.lifecycle = lifecycle;
        this.submissions = submissions;
        this.keys = keys;
        this.owner = owner;
        this.ticker = ticker;
        ConcurrencyLimit limit = new ConcurrencyLimit(settings);
        alarm = new HousekeepingAlarm(housekeeping, settings);
        actions = new DeferredActions(background);
        queue = new WaitQueue(keys, blocked, ticker);
        schedules = new ScheduleQueue(lifecycle, alarm, actions);
        allocator = new SlotAllocator(settings, limit, submissions, queue, schedules, stats, alarm);
        runners = new RunnerRegistry(settings, limit, allocator, submissions, lifecycle, actions, owner::newRunner);
        overload = new OverloadController(settings, limit, allocator, runners);
        WaitEstimator estimator = new WaitEstimator(allocator, queue, runners, overload.predictor());
        refusals = new RefusalFactory(settings, allocator, overload, estimator, actions);
        log = new LossLog(settings.get().name(), actions, alarm);
        drops = new DropHandler(settings, allocator, schedules, stats, log, actions);
        sampling = new SamplingTrigger(owner, alarm, actions, ticker.now());
        AdmissionRules rules =
                new AdmissionRules(settings, lifecycle, limit, allocator, queue, overload, estimator, actions);
        admission = new AdmissionController(
                rules, allocator, blocked, overload, estimator, refusals, drops, stats, log, sampling, actions);
        dispatcher = new Dispatcher(
                settings,
                lifecycle,
                allocator,
                runners,
                overload,
                refusals,
                drops,
                stats,
                new CompletionRate(),
                log,
                alarm);
        calls = new CallDispatcher(lifecycle, allocator, dispatcher, refusals, drops, actions);
        cached = new CachedCalls(cache, settings, allocator, calls, overload, stats, alarm);
        shutdown = new ShutdownHandler(settings, lifecycle, allocator, queue, schedules, runners, refusals, drops);
        housekeeper = new Housekeeper(settings, allocator, schedules, runners, dispatcher, refusals, drops);
    }

    long submitted() {
        return submissions.taken() + stats.directSubmissions();
    }

    /** Starts a hold of both locks: takes in all that producers and callers did by themselves, so that every figure is exact. */
    void catchUp(long refusedWhileFull) {
        submissions.withdrawTerms();
        if (refusedWhileFull > 0) {
            stats.countRefusedWhileFull(refusedWhileFull);
            log.skipRefusals(refusedWhileFull);
        }
        cached.takeBackAll();
        allocator.drainSubmissions();
    }

    /** Under both locks: judges a ticket, and tells the submission queue what it may do with others like it. */
    Admission admit(Ticket ticket, TaskOptions options, WhenFull whenFull, long now) {
        if (options.overtakes()) {
            allocator.expectOvertakers();
            submissions.takeOvertakers(settings.get().tenantPlaces() == Integer.MAX_VALUE);
        }
        Admission answer;
        try {
            answer = admission.admit(ticket, whenFull, now);
        } finally {
            if (ticket.state() == Ticket.NEW) {
                allocator.turnAway(ticket);
                alarm.keepRunning(now);
            }
        }
        if (ticket.isCall()) {
            return answer;
        }
        if (answer == Simple.ACCEPTED) {
            acceptDeadlinesLike(options);
            Runner runner = runners.startForSubmitter();
            return runner == null ? answer : new Admission.Starting(runner);
        }
        boolean aborts = whenFull == WhenFull.REFUSE && settings.get().policy() == RejectionPolicy.ABORT;
        if ((aborts || whenFull == WhenFull.REFUSE_QUIETLY) && options.isPlain() && isPlainlyFull()) {
            // The housekeeper withdraws this four times a second, so some refusals still come here to be logged.
            submissions.refuseWhileFull(refusals.refusal(ticket, Reason.QUEUE_FULL, false, now));
        }
        return answer;
    }

    private void acceptDeadlinesLike(TaskOptions options) {
        if (options.deadline() < Ticker.NEVER && !options.neverQueues()) {
            long least = options.deadline() - options.deadline() / 4;
            long bound = (long) allocator.limit()
                    - runners.heldUpByCallbacks()
                    + overload.predictor().positionsWithin(least);
            submissions.acceptDeadlines(new SubmissionQueue.DeadlineTerms(
                    least, (int) Math.min(bound, Integer.MAX_VALUE), alarm.dueAt(), overload.staleAt()));
        }
    }

    /** Whether the submission queue's one number says all there is to say about a refusal. */
    private boolean isPlainlyFull() {
        EffectiveSettings current = settings.get();
        return !current.boundsWait()
                && allocator.active() == current.maxSize()
                && allocator.queued() == current.capacity()
                && schedules.size() == 0
                && submissionBound() == allocator.held();
    }

    /** Under both locks. Returns the refusal, if there is no place for the schedule. */
    Admission schedule(Ticket ticket, long now) {
        ticket.setAcceptedAt(now);
        if (lifecycle.state() != State.RUNNING || allocator.freePlaces() <= 0) {
            Reason reason = lifecycle.state() == State.RUNNING ? Reason.QUEUE_FULL : Reason.SHUTDOWN;
            return admission.refuse(ticket, reason, WhenFull.REFUSE, now);
        }
        schedules.add(requireNonNull(ticket.schedule()));
        housekeeper.submitDueRuns(now);
        return Simple.ACCEPTED;
    }

    /** Under both locks. */
    void reconfigure(EffectiveSettings next, long now) {
        submissions.takeOvertakers(false);
        overload.reconfigure(next);
        runners.wakeAll();
        // A new run-timeout or deadline may be due sooner than the alarm.
        alarm.setBy(allocator.held() > 0 ? now : Ticker.NEVER);
        allocator.grantFreeSlots();
        overload.refresh(now);
        runners.prestart();
    }

    /** Under both locks: makes a new or suspended limiter ready for work. */
    void open() {
        lifecycle.moveTo(State.RUNNING);
        if (lifecycle.state() == State.RUNNING) {
            schedules.resume();
            runners.prestart();
        }
    }

    /** Under both locks: one round of the housekeeper, which then sets its alarm again. */
    void keepHouse(long now) {
        if (lifecycle.state() == State.TERMINATED) {
            alarm.set(Ticker.NEVER);
            return;
        }
        overload.refreshIfAdaptive(now);
        long next = housekeeper.run(now);
        boolean busy = allocator.held() > 0 || runners.isDelivering() || actions.hasBackgroundCallbacks(Caller.TIMER);
        next = Math.min(next, sampling.sampleIfDue(submitted() + stats.finished(), busy, now));
        alarm.set(Math.min(next, log.summarise(now)));
        if (keys.applyReleases() || busy || runners.isStarting() || !blocked.isEmpty()) {
            alarm.keepRunning(now);
        }
    }

    CountDownLatch whenIdle() {
        if (!isIdle(Caller.WORKER)) {
            return lifecycle.nextIdle();
        }
        keys.applyReleases();
        return new CountDownLatch(0);
    }

    private boolean isIdle(Caller caller) {
        return allocator.held() == 0
                && deliveringCalls == 0
                && !runners.isDelivering()
                && !actions.hasBackgroundCallbacks(caller)
                && submissions.peek() == null
                && !schedules.hasWork();
    }

    boolean isBehind() {
        return behind;
    }

    /**
     * Runs before every release of the lock, so that no operation has to know what its change sets off. It never throws:
     * what fails, or is too much for one hold, is left to the housekeeper, and the submission queue is closed meanwhile.
     *
     * @return the runner to wake, if any
     */
    @Nullable
    Runner restoreInvariants(Caller caller) {
        long retryIn = -1;
        try {
            allocator.grantFreeSlots();
            if ((!blocked.isEmpty() || lifecycle.state() == State.SHUTTING_DOWN) && answerAndClose()) {
                retryIn = 0;
            }
            if (allocator.firstGrantedCall() != null && calls.startGranted(ticker.now())) {
                retryIn = 0;
            }
            keepRunnerForSchedules(caller);
            runners.adjust();
            if (publishBounds(retryIn < 0 ? submissionBound() : 0) && submissions.peek() != null) {
                // These tickets may have counted on a runner that is now in callbacks.
                allocator.drainSubmissions();
                runners.adjust();
                submissions.publishHeld(allocator.held());
            }
            if (lifecycle.awaitsIdle() && isIdle(caller)) {
                becomeIdle(caller);
            }
        } catch (Error exhausted) {
            retryIn = HousekeepingAlarm.RETRY;
            publishBounds(0);
        }
        behind = retryIn >= 0;
        steady = !behind
                && blocked.isEmpty()
                && lifecycle.state() == State.RUNNING
                && !settings.get().adaptive()
                && schedules.size() == 0;
        if (behind) {
            alarm.setBy(ticker.now() + retryIn);
        }
        return lifecycle.isClearing() ? null : runners.appointStandby();
    }

    /** The housekeeper lets that runner go, or each timeout that is scheduled and cancelled would wake it. */
    private void keepRunnerForSchedules(Caller caller) {
        boolean needed = schedules.size() > 0 && !settings.get().daemon() && lifecycle.state() != State.SUSPENDED;
        if (needed || caller == Caller.TIMER || lifecycle.state() != State.RUNNING) {
            runners.keepOne(needed);
        } else if (runners.keepsOne()) {
            alarm.keepRunning(ticker.now());
        }
    }

    /** Like {@link #restoreInvariants}, after a runner has ended one ticket and started the next. That seldom changes more. */
    @Nullable
    Runner restoreAfterHandOver() {
        if (!steady
                || allocator.granted() > 0
                || allocator.firstGrantedCall() != null
                || (allocator.queued() > 0 && allocator.hasFreeSlot())) {
            return restoreInvariants(Caller.WORKER);
        }
        submissions.publishHeld(allocator.held());
        return runners.appointStandby();
    }

    /** Without a runner the submission queue is closed and empty, so the limiter's lock alone gives exact figures. */
    boolean hasNoRunner() {
        return runners.size() == 0;
    }

    /** With no runner: starts a call if a slot is free for it, in the cache or not. */
    boolean tryStartCall(Ticket call, Slot slot, long now) {
        if (!call.mayUseCachedSlot() || !allocator.hasFreeSlot()) {
            cached.takeBackAll();
        }
        return calls.tryStart(call, slot, now);
    }

    void countDeliveringCalls(int change) {
        deliveringCalls += change;
    }

    /** Like {@link #restoreInvariants}, after a call has ended. With no runner and nobody waiting, that changes nothing more. */
    @Nullable
    Runner restoreAfterCall(Slot slot, boolean cacheable, long now) {
        if (steady && hasNoRunner() && allocator.queued() == 0 && !lifecycle.awaitsIdle()) {
            if (cacheable) {
                cached.lend(slot, now);
            }
            return null;
        }
        try {
            if (!slot.hasStackInReserve()) {
                StackReserve.require(now);
            }
        } catch (StackOverflowError tooDeep) {
            // The housekeeper restores them instead.
            alarm.setBy(now);
            return null;
        }
        return restoreInvariants(Caller.WORKER);
    }

    /** Answers blocked submitters, and closes the schedules of a limiter that is shutting down. Returns whether more is left. */
    private boolean answerAndClose() {
        long now = ticker.now();
        int answered = 0;
        while (answered < Housekeeper.BATCH && admission.answerOneBlocked(now)) {
            answered++;
        }
        boolean closing = lifecycle.state() == State.SHUTTING_DOWN && !lifecycle.isClearing();
        return (closing && shutdown.closeSchedules(true, ticket -> {}, now)) || answered == Housekeeper.BATCH;
    }

    private void becomeIdle(Caller caller) {
        keys.applyReleases();
        lifecycle.signalIdle(actions);
        if (lifecycle.state() == State.SHUTTING_DOWN && runners.size() == 0 && schedules.size() == 0) {
            log.summarise(Ticker.NEVER);
            if (actions.hasBackgroundCallbacks(caller)) {
                // The process may exit as soon as the limiter terminates, so the last lines are written first.
                return;
            }
            Action wake = new Action(Action.Kind.WAKE, lifecycle.terminated()::countDown);
            Action tell = new Action(Action.Kind.THREADS, owner::terminated);
            actions.add(wake);
            actions.add(tell);
            lifecycle.moveTo(State.TERMINATED);
            alarm.set(Ticker.NEVER);
        }
    }

    /** Returns whether the bound fell. */
    private boolean publishBounds(int bound) {
        EffectiveSettings current = settings.get();
        submissions.publishHeld(allocator.held());
        // Under a time limit, a keyed ticket is also judged by the queue of its key, which producers cannot see.
        return current.boundsWait()
                ? submissions.publishBounds(bound, 0, overload.staleAt())
                : submissions.publishBounds(
                        bound, Math.min(bound, current.capacity() - schedules.size()), Ticker.NEVER);
    }

    /** While fewer tickets than this are held, a newcomer surely has room and needs no new runner. */
    private int submissionBound() {
        if (lifecycle.state() != State.RUNNING
                || !blocked.isEmpty()
                || alarm.wouldMissDeadlines()
                || admission.rules().callbacksAreBehind()) {
            return 0;
        }
        int room = allocator.limit() + overload.safePlaces() - schedules.size();
        return runners.isComplete() ? room : Math.min(room, runners.available());
    }
}
