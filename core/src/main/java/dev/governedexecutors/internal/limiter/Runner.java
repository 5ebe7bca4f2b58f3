package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.internal.collections.LinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Something that takes granted tickets, one at a time. The limiter keeps count of runners, and says when one should start,
 * wake, wait or retire. The executor gives each a thread; a simulation gives them none.
 */
public abstract class Runner extends LinkedQueue.Node<Runner> {
    private final Slot slot;

    // Guarded by the limiter's lock.
    private Status status = Status.STARTING;
    private long freeSince;
    private boolean hasWorked;

    /** Written under the lock, and only in this runner's own calls. */
    private Instruction instruction = Instruction.ASK_AGAIN;

    /** Whether a submitter waits to hear if this runner could start. Set before the start. */
    private boolean submitterWaits;

    private volatile @Nullable Throwable startFailure;

    /** What a runner that was given no ticket must do. */
    public enum Instruction {
        /** Deliver the result of its last ticket, and then ask again. */
        DELIVER,
        ASK_AGAIN,
        WAIT,
        /** Stand back for a moment, and then ask again without being woken. */
        POLL,
        RETIRE
    }

    /** Where a runner is, as far as the limiter knows. */
    enum Status {
        STARTING,
        WORKING,
        IDLE,
        /** Between two tickets, and expected back at once. */
        DELIVERING,
        /** Running a future's stages. */
        IN_CALLBACKS,
        /** In either of those for so long that it is replaced. */
        BLOCKED,
        RETIRED
    }

    protected Runner(Slot slot) {
        this.slot = slot;
    }

    /** Outside the lock: starts it, or calls {@link Limiter#startFailed}. */
    protected abstract void start();

    /** Outside the lock: ends its wait, because there may be work or a reason to retire. */
    protected abstract void wake();

    /** Under the lock: it is about to wait, at most until that time. Returns whether it will look again unasked. */
    protected abstract boolean prepareToWait(long now, long until);

    /** Whether it waits with no time limit, and counts on {@link #remind} to set one. */
    protected abstract boolean needsReminder();

    /** Outside the lock. */
    protected abstract void remind();

    public final Instruction instruction() {
        return instruction;
    }

    /** When its last ticket ended, or else when it started. */
    protected final long freeSince() {
        return freeSince;
    }

    final Slot slot() {
        return slot;
    }

    final void instruct(Instruction next) {
        instruction = next;
    }

    final Status status() {
        return status;
    }

    final void setStatus(Status value) {
        status = value;
    }

    final void setFreeSince(long time) {
        freeSince = time;
    }

    final boolean hasWorked() {
        return hasWorked;
    }

    final void markWorked() {
        hasWorked = true;
    }

    final boolean submitterWaits() {
        return submitterWaits;
    }

    final void markSubmitterWaiting() {
        submitterWaits = true;
    }

    final @Nullable Throwable startFailure() {
        return startFailure;
    }

    final void markStartFailed(Throwable cause) {
        startFailure = cause;
    }
}
