package dev.governedexecutors.internal.limiter;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.collections.SortedQueue;
import dev.governedexecutors.internal.concurrent.Padded;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.queue.QueueEntry;
import dev.governedexecutors.internal.queue.WaitQueue;
import dev.governedexecutors.internal.settings.LiveSettings;
import org.jspecify.annotations.Nullable;

/**
 * Which ticket holds which slot or place, and the one method that gives a ticket its outcome. Only queueing a ticket with
 * a priority or a tenant allocates, and if that fails nothing has changed.
 *
 * <p>Running tickets are in no list, and the submission queue is read no further than a runner needs: each reference
 * stored in a long-lived object costs a memory fence under G1.
 */
final class SlotAllocator extends Padded {
    private final LiveSettings settings;
    private final ConcurrencyLimit limit;
    private final SubmissionQueue submissions;
    private final WaitQueue queue;
    private final ScheduleQueue schedules;
    private final StatsCounter stats;
    private final HousekeepingAlarm alarm;

    private final LinkedQueue<QueueEntry> granted = new LinkedQueue<>();

    private final WaitingCalls calls = new WaitingCalls();

    /** The queued and granted tickets that can expire. */
    private final SortedQueue<Ticket> deadlines = new SortedQueue<>();

    /** Occupied or not. */
    private final LinkedQueue<Slot> slots = new LinkedQueue<>();

    private int running;
    private int mostRunning;
    private int lingering;

    /** Slots that their holders brought, and that belong to no runner. */
    private int attached;

    /** Queued tickets that use their schedule's place, and not one of their own. */
    private int queuedRuns;

    /** Whether any ticket has had a priority or a tenant. */
    private boolean hasOvertakers;

    SlotAllocator(
            LiveSettings settings,
            ConcurrencyLimit limit,
            SubmissionQueue submissions,
            WaitQueue queue,
            ScheduleQueue schedules,
            StatsCounter stats,
            HousekeepingAlarm alarm) {
        this.settings = settings;
        this.limit = limit;
        this.submissions = submissions;
        this.queue = queue;
        this.schedules = schedules;
        this.stats = stats;
        this.alarm = alarm;
    }

    int limit() {
        return limit.get();
    }

    int granted() {
        return granted.size();
    }

    int running() {
        return running;
    }

    /** The most that have run at once since this was last asked. */
    int takeMostRunning() {
        int most = mostRunning;
        mostRunning = running;
        return most;
    }

    int runningWithoutRunner() {
        return attached;
    }

    /** The slots in use that need a runner, or have one. */
    int activeOnRunners() {
        return granted.size() + running - attached;
    }

    int lingering() {
        return lingering;
    }

    int active() {
        return granted.size() + calls.granted().size() + running;
    }

    int queued() {
        return queue.size();
    }

    int held() {
        return active() + queue.size();
    }

    boolean hasFreeSlot() {
        return active() < limit.get();
    }

    int freePlaces() {
        return settings.get().capacity() - schedules.size() - (queue.size() - queuedRuns);
    }

    LinkedQueue<Slot> slots() {
        return slots;
    }

    @Nullable
    Ticket firstGranted() {
        return (Ticket) granted.first();
    }

    @Nullable
    Ticket firstGrantedCall() {
        return (Ticket) calls.granted().first();
    }

    WaitingCalls calls() {
        return calls;
    }

    /** A ticket that waited for its key or for its priority is granted after younger ones, so this looks at all. */
    long oldestGrantedAt() {
        long oldest = Ticker.NEVER;
        for (QueueEntry entry = granted.first(); entry != null; entry = granted.after(entry)) {
            oldest = Math.min(oldest, entry.acceptedAt());
        }
        return oldest;
    }

    @Nullable
    Ticket firstToExpire() {
        return deadlines.first();
    }

    /** From now on, the submission queue is emptied before a slot is freed, since the best claim to it may be there. */
    void expectOvertakers() {
        hasOvertakers = true;
    }

    boolean hasOvertakers() {
        return hasOvertakers;
    }

    /** Gives a slot or a place to each ticket in the submission queue. */
    void drainSubmissions() {
        grantFreeSlots();
        // Producers may refill it meanwhile, unless their lock is held too.
        Ticket ticket;
        for (int i = 0; i < SubmissionQueue.CAPACITY && (ticket = submissions.peek()) != null; i++) {
            place(ticket);
            submissions.remove(ticket);
        }
    }

    /** Accepts a ticket that did not come through the submission queue. */
    void accept(Ticket ticket, long now) {
        place(ticket);
        ticket.setAcceptedAt(now);
        stats.countDirectSubmission();
        alarm.keepRunning(now);
    }

    /** Accepts a call, if a slot and the turn of its key are free. The caller must {@link #start} it. */
    boolean tryAcceptAtOnce(Ticket call) {
        if (!hasFreeSlot() || !queue.tryTakeTurn(call)) {
            return false;
        }
        stats.countDirectSubmission();
        return true;
    }

    /** Accepts a run of a schedule. Its lateness counts as its wait. */
    void acceptRun(Ticket ticket, long now) {
        Schedule schedule = requireNonNull(ticket.schedule());
        schedules.beginRun(schedule);
        accept(ticket, now);
        ticket.setAcceptedAt(Math.max(0, Math.min(now, schedule.dueAt())));
    }

    private void place(Ticket ticket) {
        if (hasFreeSlot() && queue.tryTakeTurn(ticket)) {
            grant(ticket);
        } else {
            queue.add(ticket);
            ticket.setState(Ticket.QUEUED);
            queuedRuns += ticket.schedule() == null ? 0 : 1;
            if (ticket.isCall()) {
                calls.enqueued(ticket);
            }
        }
        if (ticket.expires()) {
            deadlines.add(requireNonNull(ticket.deadlineNode()));
            alarm.setBy(ticket.deadline());
        }
    }

    void grantFreeSlots() {
        for (Ticket ticket; queue.size() > 0 && hasFreeSlot() && (ticket = pollQueue()) != null; ) {
            grant(ticket);
        }
    }

    private @Nullable Ticket pollQueue() {
        Ticket ticket = (Ticket) queue.poll();
        if (ticket != null) {
            dequeued(ticket);
        }
        return ticket;
    }

    private void dequeued(Ticket ticket) {
        queuedRuns -= ticket.schedule() == null ? 0 : 1;
        if (ticket.isCall()) {
            calls.dequeued(ticket);
        }
    }

    private LinkedQueue<QueueEntry> grantedLike(Ticket ticket) {
        return ticket.isCall() ? calls.granted() : granted;
    }

    void grant(Ticket ticket) {
        ticket.setState(Ticket.GRANTED);
        grantedLike(ticket).add(ticket);
    }

    /** Takes the next task that has or can have a slot, and grants the calls before it. The caller must {@link #start} or {@link #grant} it. */
    @Nullable
    Ticket takeNext() {
        Ticket ticket = firstGranted();
        if (ticket != null) {
            granted.remove(ticket);
            return ticket;
        }
        if (!hasFreeSlot()) {
            return null;
        }
        while (queue.size() > 0 && (ticket = pollQueue()) != null) {
            if (!ticket.isCall()) {
                return ticket;
            }
            grant(ticket);
            if (!hasFreeSlot()) {
                return null;
            }
        }
        return takeSubmitted();
    }

    private @Nullable Ticket takeSubmitted() {
        Ticket ticket;
        for (int i = 0; i < SubmissionQueue.CAPACITY && (ticket = submissions.peek()) != null; i++) {
            if (queue.tryTakeTurn(ticket)) {
                submissions.remove(ticket);
                return ticket;
            }
            place(ticket);
            submissions.remove(ticket);
        }
        return null;
    }

    /** Takes a ticket out of its turn, unless it has started or waits for its key. The caller must {@link #start} it. */
    boolean take(Ticket ticket) {
        QueueEntry turn = queue.turnOfKey(ticket);
        return (turn == null || turn == ticket) && removeIfWaiting(ticket);
    }

    private boolean removeIfWaiting(Ticket ticket) {
        if (ticket.state() == Ticket.GRANTED) {
            grantedLike(ticket).remove(ticket);
        } else if (ticket.state() == Ticket.QUEUED) {
            queue.remove(ticket);
            dequeued(ticket);
        } else {
            return false;
        }
        return true;
    }

    void attach(Slot slot) {
        slots.add(slot);
        attached++;
    }

    void detach(Slot slot) {
        slots.remove(slot);
        attached--;
    }

    /** A slot in the {@link SlotCache} counts as one in which a call runs. */
    void countCached(int change) {
        running += change;
        attached += change;
    }

    /** A ticket that was never accepted gives up its claim to its key. */
    void turnAway(Ticket ticket) {
        queue.leave(ticket);
        ticket.setState(Ticket.DONE);
    }

    void start(Ticket ticket, Slot slot, long now) {
        forgetDeadline(ticket);
        running++;
        mostRunning = Math.max(mostRunning, running);
        ticket.setState(Ticket.RUNNING);
        ticket.setSlot(slot);
        // A runner reads the clock before it has the lock, perhaps before this ticket came.
        slot.occupy(ticket, Math.max(now, ticket.acceptedAt()));
        stats.waits().record(slot.startedAt() - ticket.acceptedAt(), now);
    }

    private void forgetDeadline(Ticket ticket) {
        SortedQueue.Node<Ticket> deadline = ticket.deadlineNode();
        if (deadline != null) {
            deadlines.remove(deadline);
        }
    }

    /**
     * Decides and counts an accepted ticket's outcome, unless it has one. A ticket that has not started leaves at once.
     * One that has started keeps its slot until {@link #vacate}.
     */
    boolean settle(Ticket ticket, Outcome outcome, @Nullable Reason reason, Object result) {
        boolean isRunning = ticket.state() == Ticket.RUNNING;
        if (!isRunning && !removeIfWaiting(ticket)) {
            return false;
        }
        stats.count(outcome, reason);
        ticket.decide(result);
        if (isRunning) {
            ticket.setState(Ticket.LINGERING);
            lingering++;
        } else {
            forgetDeadline(ticket);
            leave(ticket);
            clearIfDone(ticket);
        }
        return true;
    }

    /** Frees the slot of a settled ticket whose work has returned. The caller must then empty the slot, and {@link #clearIfDone} the ticket. */
    void vacate(Slot slot, Ticket ticket, long now) {
        stats.runs().record(now - slot.startedAt(), now);
        lingering--;
        running--;
        ticket.setSlot(null);
        leave(ticket);
        // Whoever sees the result must find the slot free, also through the submission queue.
        submissions.publishHeld(held());
    }

    private void leave(Ticket ticket) {
        queue.leave(ticket);
        Schedule schedule = ticket.schedule();
        if (schedule == null || !schedules.endRun(schedule)) {
            ticket.setState(Ticket.DONE);
        }
    }

    void clearIfDone(Ticket ticket) {
        if (ticket.state() == Ticket.DONE) {
            ticket.clear();
        }
    }
}
