package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.internal.collections.SortedQueue;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.concurrent.VarHandles;
import dev.governedexecutors.internal.limiter.RefusalDetails.Shortage;
import dev.governedexecutors.internal.queue.QueueEntry;
import dev.governedexecutors.internal.queue.TaskOptions;
import dev.governedexecutors.spi.Acceptance;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One request for a slot. The limiter does not know what the work is: a subclass holds that. Its submitter owns a ticket
 * until it is accepted, and the limiter's lock guards it from then on.
 *
 * <p>The protected methods are called under that lock, so they must not block or call user code. Only
 * {@link #lossNotice} may throw.
 */
public abstract class Ticket extends QueueEntry {
    // Bytes, since storing a reference in a long-lived object costs a memory fence under G1.
    /** Not yet accepted, or still in the submission queue. */
    static final byte NEW = 0;

    /** Its submitter waits for room. */
    static final byte BLOCKED = 1;

    /** Holds a place until its schedule falls due. */
    static final byte DELAYED = 2;

    /** Holds a place. */
    static final byte QUEUED = 3;

    /** Holds a slot, and has yet to start. */
    static final byte GRANTED = 4;

    static final byte RUNNING = 5;

    /** Has its outcome, but holds its slot until its work returns. */
    static final byte LINGERING = 6;

    static final byte DONE = 7;

    private static final VarHandle SUCCESSOR = VarHandles.find(MethodHandles.lookup(), "successor", Ticket.class);

    private static final int LONG_LIVED = 1;
    private static final int FOLLOW_UP = 2;
    private static final int UNDROPPABLE = 4;
    private static final int IMMEDIATE = 8;
    private static final int CALL = 16;

    private final byte traits;
    private byte state;

    /** The key is the deadline. */
    private SortedQueue.@Nullable Node<Ticket> deadline;

    private @Nullable Slot slot;

    /** The link of the {@link SubmissionQueue}. */
    private volatile @Nullable Ticket successor;

    /** What is left to do, outside the lock, for a ticket's result to be known. */
    public enum Delivery {
        DONE,
        /** As far as is known, only waking the threads that wait for it. */
        WAKE,
        /** Running the user's callbacks. */
        CALLBACKS
    }

    protected Ticket(TaskOptions options) {
        this(options, false);
    }

    /** @param call whether it brings its own slot, and so needs no runner */
    protected Ticket(TaskOptions options, boolean call) {
        super(options);
        this.traits =
                (byte) ((call ? CALL : 0) | (options.acceptance() == Acceptance.ORDINARY ? 0 : traitsOf(options)));
    }

    private static byte traitsOf(TaskOptions options) {
        boolean undroppable = options.exceedsCapacity()
                || options.acceptance() == Acceptance.UNDROPPABLE
                || options.acceptance() == Acceptance.IMMEDIATE;
        return (byte) ((options.longLived() ? LONG_LIVED : 0)
                | (options.followUp() ? FOLLOW_UP : 0)
                | (options.acceptance() == Acceptance.IMMEDIATE ? IMMEDIATE : 0)
                | (undroppable ? UNDROPPABLE : 0));
    }

    /** False if someone waits for a result that only running the work can give. */
    protected boolean isDroppable() {
        return (traits & UNDROPPABLE) == 0;
    }

    /** What tells those who wait that the work was dropped, timed out or cancelled. Changes nothing. */
    protected @Nullable Runnable lossNotice() {
        return null;
    }

    /** Whether that notice is known to run user code. */
    protected boolean hasCallbacks() {
        return false;
    }

    /** While it is in the submission queue: stores to what a runner will write, and changes nothing. */
    protected void prefetch() {
        state = NEW;
    }

    /** Whether it is a call with no options, of which only the counts and the times remain once it has succeeded. */
    protected boolean mayUseCachedSlot() {
        return false;
    }

    /** Records the one result: a {@link Loss}, or whatever was passed to the limiter with the outcome. */
    protected void decide(Object result) {}

    /** Publishes the result of work that has run in that slot, as far as that can be done without running any callback. */
    protected Delivery tryDeliver(Slot slot) {
        return Delivery.DONE;
    }

    /** The ticket is done. It must let go of all that is the user's, since the limiter may keep it for a while. */
    protected void clear() {}

    public @Nullable Schedule schedule() {
        return null;
    }

    /** Only for a call that has been offered to the queue. */
    protected CallWait callWait() {
        throw new IllegalStateException("This ticket is no waiting call.");
    }

    public final boolean isCall() {
        return (traits & CALL) != 0;
    }

    /** Why it must have a slot at once, if it must. */
    final @Nullable Shortage whyItCannotWait() {
        if (isCall() && !isLongLived()) {
            return callWait().terms().whyNot();
        }
        return isLongLived() ? Shortage.SLOTS : (traits & IMMEDIATE) != 0 ? Shortage.NESTED : null;
    }

    public final boolean isLongLived() {
        return (traits & LONG_LIVED) != 0;
    }

    /** Whether nobody would retry it. */
    public final boolean isFollowUp() {
        return (traits & FOLLOW_UP) != 0;
    }

    /** Whether it has neither started nor ended. Without the lock, the answer may be out of date. */
    public final boolean isWaiting() {
        return state < RUNNING;
    }

    /** Whether it will be dropped if it has not started by its deadline. */
    public final boolean expires() {
        return deadline != null && isDroppable();
    }

    final boolean hasExpired(long now) {
        return deadline() <= now && expires();
    }

    public final long deadline() {
        return deadline == null ? Ticker.NEVER : deadline.key();
    }

    final void offer(long now, long allowed) {
        setAcceptedAt(now);
        if (allowed < Ticker.NEVER && !isLongLived()) {
            deadline = new SortedQueue.Node<>(this, now + allowed);
        }
    }

    /** Before it is placed: brings its deadline forward to that time. */
    final void expireBy(long time) {
        if (time < deadline()) {
            deadline = new SortedQueue.Node<>(this, time);
        }
    }

    final SortedQueue.@Nullable Node<Ticket> deadlineNode() {
        return deadline;
    }

    final byte state() {
        return state;
    }

    final void setState(byte value) {
        state = value;
    }

    /** Only while it runs. */
    final @Nullable Slot slot() {
        return slot;
    }

    final void setSlot(@Nullable Slot value) {
        slot = value;
    }

    final @Nullable Ticket successor() {
        return successor;
    }

    final void setSuccessor(Ticket ticket) {
        successor = ticket;
    }

    /** A future that someone keeps must not keep every ticket that came after its own. */
    final void forgetSuccessor() {
        SUCCESSOR.set(this, (Ticket) null);
    }
}
