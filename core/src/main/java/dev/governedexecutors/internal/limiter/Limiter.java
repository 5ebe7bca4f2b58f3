package dev.governedexecutors.internal.limiter;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.internal.concurrent.Action;
import dev.governedexecutors.internal.concurrent.Alarm;
import dev.governedexecutors.internal.concurrent.BackgroundThreads;
import dev.governedexecutors.internal.concurrent.Caller;
import dev.governedexecutors.internal.concurrent.DeferredActions;
import dev.governedexecutors.internal.concurrent.Mutex;
import dev.governedexecutors.internal.concurrent.Padded;
import dev.governedexecutors.internal.concurrent.StackReserve;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.concurrent.Timer;
import dev.governedexecutors.internal.limiter.Admission.Simple;
import dev.governedexecutors.internal.limiter.SubmissionQueue.Offer;
import dev.governedexecutors.internal.queue.KeyTable;
import dev.governedexecutors.internal.queue.TaskOptions;
import dev.governedexecutors.internal.settings.EffectiveSettings;
import dev.governedexecutors.internal.settings.LiveSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Admits tickets to a number of slots and a queue, and takes the slots back with an outcome. Thread-safe.
 *
 * <h2>Concurrency</h2>
 *
 * <p><b>Two locks, with single-threaded code behind each.</b> A producer that finds room to spare appends its ticket to the
 * {@link SubmissionQueue}, under that queue's lock, and is done. The limiter's own lock guards everything else, which is
 * the {@link LimiterState}. A runner takes it once for each ticket, to end that ticket and start the next. An operation
 * that needs exact figures, or lowers a hard bound, takes both locks, the producers' first.
 *
 * <p>A ticket in the submission queue is accepted, and has a slot if one was free. The state learns of it late, but no one
 * can tell: slots change hands only under the limiter's lock, in order of arrival, and an exact operation empties the
 * submission queue first.
 *
 * <p><b>A call brings its own slot.</b> It waits in the same queue as a task, but whoever frees a slot for it starts it, in
 * the same hold of the lock, and signals it afterwards. So a call that gives up either withdraws under the lock, or finds
 * that it has started and must finish. No slot can be left with nobody to release it. While nobody waits and there
 * is no runner, a few free slots lie in the {@link SlotCache}, where calls need no lock.
 *
 * <p><b>Invariants.</b> Every holder of the limiter's lock restores these before it releases the lock:
 *
 * <ul>
 *   <li>No ticket that could start waits while a slot is free, and no submitter waits while there is room.
 *   <li>There is a runner for each slot in use, so the submitter that needs a thread is the one that starts it.
 *   <li>While a slot is free, one idle runner is either awake or registered to be woken by the next submission.
 * </ul>
 *
 * <p>The last is a race outside the locks. A producer appends and then looks for a registered runner; the state registers a
 * runner and then looks for a ticket. All four accesses are volatile, so at least one side sees the other. A bound that
 * falls is published in the same way.
 *
 * <p><b>Nothing under a lock blocks.</b> No user code runs there, no thread is started or interrupted, and no other lock is
 * waited for. Such work is collected in {@link DeferredActions}, and the {@link Caller} says whether the thread that
 * releases the lock then does it, or one of the pool's {@link BackgroundThreads}. A result is decided under the lock,
 * together with the counts, and its callbacks run afterwards.
 *
 * <p><b>Every hold is short.</b> A step takes time that is logarithmic in the queue, or linear in the slots. Work on many
 * tickets is done in batches, with the lock released in between. The shared timer only tries the locks, and comes back a
 * millisecond later if they are held.
 *
 * <p><b>An error leaves the state whole.</b> Each change allocates what it needs before it alters anything, and the queues
 * link their elements without allocating. A caller's stack is probed before the locks are taken. Whatever fails after
 * that is taken up by the {@link Housekeeper}.
 *
 * <p><b>An interrupt cannot reach the wrong ticket.</b> It is requested under the lock and sent after it. No ticket starts in a
 * slot until its holder has waited for the sender and cleared the request.
 */
public final class Limiter extends Padded {
    private final Mutex lock = new Mutex();

    @GuardedBy("lock")
    private final LimiterState state;

    // These are thread-safe as far as this class uses them.
    private final SubmissionQueue submissions = new SubmissionQueue();
    private final KeyTable keys = new KeyTable();
    private final SlotCache cache = new SlotCache();
    private final Lifecycle lifecycle = new Lifecycle();
    private final LiveSettings settings;
    private final Ticker ticker;
    private final Alarm alarm;
    private final WaitingCalls waitingCalls;
    private final BackgroundThreads background;

    /** Something to do under both locks. */
    private interface Operation<T> {
        T apply(LimiterState state, long now);
    }

    /** It refuses nothing for being new, but starts no runner ahead of time until it is {@linkplain #open opened}. */
    public Limiter(PoolSettings initial, LimiterOwner owner, Timer timer) {
        LiveSettings live = new LiveSettings(initial);
        this.settings = live;
        this.ticker = timer;
        this.alarm = timer.newAlarm(this::keepHouse);
        this.background =
                BackgroundThreads.of(initial.name(), () -> live.get().callbackThreads(), timer, this::refresh);
        this.state = new LimiterState(live, lifecycle, submissions, keys, cache, alarm, background, owner, timer);
        this.waitingCalls = state.allocator.calls();
    }

    public EffectiveSettings settings() {
        return settings.get();
    }

    public long now() {
        return ticker.now();
    }

    public State state() {
        return lifecycle.state();
    }

    public BackgroundThreads background() {
        return background;
    }

    /** Counts and returns the refusal of a ticket with no options, if that can be given before the ticket is even made. */
    public @Nullable RefusalDetails refuseIfStillFull() {
        return submissions.refuseIfStillFull();
    }

    /**
     * Judges a ticket.
     *
     * @param whenFull asked only if the ticket may lack room, and outside the locks
     */
    public Admission admit(Ticket ticket, TaskOptions options, BiFunction<Ticket, TaskOptions, WhenFull> whenFull) {
        long now = stamp(ticket, options);
        if (options.key() != null) {
            keys.acquire(ticket);
        }
        Offer offer = options.neverQueues() ? Offer.DECLINED : submissions.offer(ticket, options);
        if (offer == Offer.DECLINED) {
            return admitExactly(ticket, options, whenFull.apply(ticket, options), now);
        }
        if (offer == Offer.ACCEPTED_LATE) {
            refresh();
        }
        return Simple.ACCEPTED;
    }

    /**
     * Starts a call in the slot that it brings, if the limit allows. The caller must then {@link #finish} it. Otherwise
     * nothing is counted, and the ticket is spent.
     */
    public boolean tryStart(Ticket call, TaskOptions options, Slot slot) {
        if (options.deadline() <= 0 || waitingCalls.allSlotsTaken()) {
            return false;
        }
        long now = ticker.now();
        call.setAcceptedAt(now);
        // Starting and ending a call are only a few frames deep, unless the end moves an adaptive limit.
        if (settings.get().adaptive()) {
            StackReserve.require(now);
        } else {
            StackReserve.requireSmall(now);
        }
        if (options.key() != null) {
            keys.acquire(call);
        } else if (call.mayUseCachedSlot() && cache.tryStart(call, slot, now)) {
            return true;
        } else {
            lock.lock();
            try {
                if (state.hasNoRunner()) {
                    return state.tryStartCall(call, slot, now);
                }
            } finally {
                lock.unlock();
                alarm.flush();
            }
        }
        return exactly(Caller.WORKER, now, (all, time) -> all.calls.tryStart(call, slot, time));
    }

    /** Judges a call that has a {@link CallWait}. One that is accepted and gets its signal must be {@linkplain #finish finished}. */
    public Admission admitCall(Ticket call, TaskOptions options, WhenFull whenFull) {
        long now = stamp(call, options);
        if (options.key() != null) {
            keys.acquire(call);
        }
        return admitExactly(call, options, call.whyItCannotWait() == null ? whenFull : WhenFull.REFUSE, now);
    }

    /** Cancels a call that still waits. Returns false if it has started or was dropped. */
    public boolean withdraw(Ticket call) {
        return exactly(Caller.WORKER, (all, now) -> call.isWaiting() && all.drops.cancel(call, call, false));
    }

    /** Ends a call. It never throws. If it returns true, the caller must deliver the result, and then call {@link #delivered}. */
    public boolean finish(Slot slot, Completion completion, long now) {
        return (completion.failure() != null || !cache.tryFinish(slot, now)) && finishUnderLock(slot, completion, now);
    }

    private boolean finishUnderLock(Slot slot, Completion completion, long now) {
        Runner toWake = null;
        Action deferred = null;
        lock.lock();
        try {
            state.cached.takeBack(slot);
            boolean cacheable = requireNonNull(slot.ticket()).mayUseCachedSlot();
            boolean undelivered = state.dispatcher.releaseAndDetach(slot, completion, now);
            if (undelivered) {
                state.countDeliveringCalls(1);
            }
            toWake = state.restoreAfterCall(slot, cacheable, now);
            deferred = state.actions.take(Caller.WORKER);
            return undelivered;
        } finally {
            lock.unlock();
            afterUnlock(toWake, deferred, Caller.WORKER);
        }
    }

    /** Never throws. */
    public void delivered() {
        boolean awaited;
        lock.lock();
        try {
            state.countDeliveringCalls(-1);
            awaited = lifecycle.awaitsIdle();
        } finally {
            lock.unlock();
        }
        if (awaited) {
            refresh();
        }
    }

    /** For tests of applications: has the submitter run the ticket, whatever room there is. */
    public Admission admitToCaller(Ticket ticket, TaskOptions options) {
        return admitExactly(ticket, options, WhenFull.ALWAYS_RUN_ON_CALLER, stamp(ticket, options));
    }

    /** Whether a ticket with no options and no deadline would be accepted now. It counts nothing. */
    public boolean hasRoom() {
        RoomRequest request = new RoomRequest();
        return exactly(Caller.USER, (all, now) -> all.admission.rules().judge(request, now) == null);
    }

    /** Answers as {@link #admit} would for such a ticket, and counts a refusal, but takes nothing. */
    public Admission askForRoom(WhenFull whenFull) {
        RoomRequest request = new RoomRequest();
        return admitExactly(request, RoomRequest.OPTIONS, whenFull, stamp(request, RoomRequest.OPTIONS));
    }

    private long stamp(Ticket ticket, TaskOptions options) {
        long now = ticker.now();
        ticket.offer(
                now,
                options.followUp()
                        ? options.deadline()
                        : Math.min(options.deadline(), settings.get().deadline()));
        return now;
    }

    private Admission admitExactly(Ticket ticket, TaskOptions options, WhenFull whenFull, long offeredAt) {
        Admission answer = exactly(Caller.USER, offeredAt, (all, now) -> all.admit(ticket, options, whenFull, now));
        if (!(answer instanceof Admission.Starting starting)) {
            return answer;
        }
        Runner runner = starting.runner();
        return runner.startFailure() == null
                ? Simple.ACCEPTED
                : exactly(Caller.USER, (all, now) -> all.dispatcher.startFailed(runner, ticket, now));
    }

    /** Ends a blocked submitter's wait with a refusal, unless it has just had its answer. */
    public Admission giveUp(Admission.Blocked submitter) {
        return exactly(Caller.USER, (all, now) -> all.admission.giveUp(submitter, now));
    }

    /** Gives a place to a ticket that has a {@link Schedule}, or refuses it. */
    public Admission schedule(Ticket ticket) {
        return exactly(Caller.USER, (all, now) -> all.schedule(ticket, now));
    }

    /** Gives a ticket that result and ends its schedule. Returns false if it had a result already. */
    public boolean cancel(Ticket ticket, Object result, boolean mayInterrupt) {
        return exactly(Caller.USER, (all, now) -> all.drops.cancel(ticket, result, mayInterrupt));
    }

    /** Notes the failure of work that its caller ran. */
    public void recordFailure(PoolSnapshot.Failure failure) {
        change(Caller.USER, (all, now) -> all.stats.setLastFailure(failure));
    }

    /**
     * A runner's step. It never throws. If it gives no ticket, {@link Runner#instruction} says what to do.
     *
     * @param completion what came of the runner's ticket, or null if it has none
     * @return the ticket that has now started in the runner's slot
     */
    public @Nullable Ticket next(Runner runner, @Nullable Completion completion, long now) {
        Runner toWake = null;
        Action deferred = null;
        lock.lock();
        try {
            Ticket next = completion == null
                    ? state.dispatcher.next(runner, now)
                    : state.dispatcher.release(runner, completion, now);
            toWake = next != null && completion != null
                    ? state.restoreAfterHandOver()
                    : state.restoreInvariants(Caller.WORKER);
            deferred = state.actions.take(Caller.WORKER);
            return next;
        } finally {
            lock.unlock();
            afterUnlock(toWake, deferred, Caller.WORKER);
        }
    }

    /** Returns false if the runner is needed after all. */
    public boolean retire(Runner runner, boolean regardless) {
        return exactly(Caller.WORKER, (all, now) -> all.dispatcher.retire(runner, regardless, now));
    }

    /** Never throws. */
    public void startFailed(Runner runner, Throwable cause) {
        runner.markStartFailed(cause);
        try {
            if (!runner.submitterWaits()) {
                change(Caller.WORKER, (all, now) -> all.dispatcher.startFailed(runner, null, now));
            }
        } catch (VirtualMachineError exhausted) {
            // The housekeeper finds it.
        }
    }

    /**
     * Starts a waiting ticket at once, in a slot that the caller holds without being a runner. The caller vouches for the
     * room, and must {@link #release} the slot.
     *
     * @return false if the ticket has started or ended, or must wait for its key
     */
    public boolean startIn(Slot slot, Ticket ticket) {
        return exactly(Caller.WORKER, (all, now) -> all.dispatcher.startIn(slot, ticket, now));
    }

    /** Ends the ticket in such a slot. Returns whether its result has yet to be delivered. */
    public boolean release(Slot slot, Completion completion) {
        return exactly(Caller.WORKER, (all, now) -> all.dispatcher.releaseAndDetach(slot, completion, now));
    }

    /** Reads exact figures. The reader runs under the locks, so it must be brief and call no user code. */
    public <T> T inspect(Function<LimiterView, T> reader) {
        return exactly(Caller.WORKER, (all, now) -> {
            all.overload.refreshIfAdaptive(now);
            return reader.apply(new LimiterView(all, now));
        });
    }

    /** For another pool, which must not wait for this one: like {@link #inspect}, but null if the locks are held. */
    public <T> @Nullable T tryInspect(Function<LimiterView, T> reader) {
        return tryExactly(Caller.TIMER, (all, now) -> reader.apply(new LimiterView(all, now)));
    }

    /** Likewise: drops a queued ticket to break a deadlock. Returns whether it could, or null if the locks are held. */
    public @Nullable Boolean tryDropStarved(Ticket ticket, String cycle) {
        return tryExactly(Caller.TIMER, (all, now) -> {
            boolean droppable = ticket.state() == Ticket.QUEUED && ticket.isDroppable();
            if (droppable) {
                all.drops.drop(ticket, all.refusals.starvation(ticket, cycle, now), now);
            }
            return droppable;
        });
    }

    public void reconfigure(PoolSettings next) {
        EffectiveSettings effective = EffectiveSettings.of(next);
        change(Caller.USER, (all, now) -> all.reconfigure(effective, now));
    }

    public void open() {
        change(Caller.USER, (all, now) -> all.open());
    }

    /** Ends a suspension, and leaves schedules that are winding down as they are. */
    public void reopen() {
        change(Caller.USER, (all, now) -> all.lifecycle.moveTo(State.RUNNING));
    }

    /** Interrupts the holders of the busy slots that are chosen, under the locks, and returns those slots. */
    public List<Slot> interrupt(Predicate<Slot> chosen) {
        List<Slot> slots = new ArrayList<>();
        change(Caller.USER, (all, now) -> all.shutdown.interrupt(slot -> chosen.test(slot) && slots.add(slot)));
        return slots;
    }

    /** Keeps periodic schedules from starting, and has idleness wait for the one-offs that are due soon. */
    public void windDown() {
        change(Caller.USER, (all, now) -> all.shutdown.windDown(now));
    }

    /** Refuses further tickets for good. Those accepted still run. */
    public void shutdown() {
        change(Caller.USER, (all, now) -> all.shutdown.stop(State.SHUTTING_DOWN, slot -> false, now));
        while (exactly(Caller.USER, (all, now) -> all.isBehind())) {
            // Each hold of the locks does another batch.
        }
    }

    /**
     * Refuses further tickets, interrupts those that run, and drops the others.
     *
     * @param next SUSPENDED or SHUTTING_DOWN
     * @param interrupted runs under the locks, and chooses among the busy slots
     * @param describe runs under the locks, on each ticket before it is dropped
     */
    public <T> List<T> stopNow(State next, Predicate<Slot> interrupted, Function<Ticket, T> describe) {
        List<T> dropped = new ArrayList<>();
        StackReserve.require(0);
        lifecycle.countClearing(1);
        try {
            change(Caller.USER, (all, now) -> all.shutdown.stop(next, interrupted, now));
            for (boolean more = true; more; ) {
                List<T> batch = new ArrayList<>();
                more = exactly(
                        Caller.USER,
                        (all, now) -> all.lifecycle.isClearing()
                                && all.shutdown.dropUnstarted(ticket -> batch.add(describe.apply(ticket)), now));
                dropped.addAll(batch);
            }
        } finally {
            lifecycle.countClearing(-1);
            refresh();
        }
        return dropped;
    }

    /** Opens once no ticket is held and every result is delivered, which may be now. */
    public CountDownLatch whenIdle() {
        return exactly(Caller.WORKER, (all, now) -> all.whenIdle());
    }

    public CountDownLatch whenTerminated() {
        return lifecycle.terminated();
    }

    private boolean keepHouse() {
        return tryExactly(Caller.TIMER, (all, now) -> {
                    all.keepHouse(now);
                    return true;
                })
                != null;
    }

    /** Restores the invariants, after something has changed outside the locks. If it fails, the housekeeper does so later. */
    private void refresh() {
        try {
            change(Caller.WORKER, (all, now) -> {});
        } catch (VirtualMachineError exhausted) {
            // The caller's own work is done, and it must not be told otherwise.
        }
    }

    private void change(Caller caller, ObjLongConsumer<LimiterState> change) {
        Boolean unused = exactly(caller, (all, now) -> {
            change.accept(all, now);
            return true;
        });
    }

    private <T> T exactly(Caller caller, Operation<T> operation) {
        return exactly(caller, -1, operation);
    }

    /** @param time when the operation counts as done, or negative to read the clock */
    private <T> T exactly(Caller caller, long time, Operation<T> operation) {
        StackReserve.require(time);
        submissions.producersLock().lock();
        lock.lock();
        return applyAndUnlock(caller, time, operation);
    }

    private <T> @Nullable T tryExactly(Caller caller, Operation<T> operation) {
        Mutex producers = submissions.producersLock();
        if (!producers.tryLockBriefly()) {
            return null;
        }
        if (!lock.tryLockBriefly()) {
            producers.unlock();
            return null;
        }
        return applyAndUnlock(caller, -1, operation);
    }

    /** Both locks are held. */
    private <T> T applyAndUnlock(Caller caller, long time, Operation<T> operation) {
        SubmissionQueue.Tail producers = submissions.producersLock();
        Runner toWake = null;
        Action deferred = null;
        try {
            try {
                state.catchUp(producers.reset());
                return operation.apply(state, time < 0 ? ticker.now() : time);
            } finally {
                toWake = state.restoreInvariants(caller);
                deferred = state.actions.take(caller);
            }
        } finally {
            lock.unlock();
            producers.unlock();
            afterUnlock(toWake, deferred, caller);
        }
    }

    private void afterUnlock(@Nullable Runner toWake, @Nullable Action deferred, Caller caller) {
        if (toWake != null) {
            toWake.wake();
        }
        alarm.flush();
        if (deferred != null) {
            background.run(deferred, caller);
        }
    }
}
