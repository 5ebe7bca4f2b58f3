package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorCompletionService;
import org.jspecify.annotations.Nullable;

/**
 * One submission. Its submitter owns it until it is accepted, and the floor's lock guards it from then on. This is the
 * only object that {@code execute} allocates, and it is kept within 64 bytes.
 */
class Task {
    /** Not yet accepted, or still in the inbox. */
    static final byte NEW = 0;
    /** Holds a place. */
    static final byte QUEUED = 1;
    /** Holds a slot, and a worker is on its way. */
    static final byte STARTING = 2;

    static final byte RUNNING = 3;
    /** Has its outcome, but holds its slot until its body returns. */
    static final byte LINGERING = 4;

    static final byte DONE = 5;

    byte state;
    boolean timedOut;

    /** It began once without running, so its wait is already recorded. */
    boolean takenBack;

    /** Until then, when it was offered. */
    long acceptedAt;

    /** At or beyond {@link Timekeeper#NEVER} if it has none. */
    long deadline;

    /** Its place in {@link Deadlines}, or 0. */
    int deadlineIndex;

    /** The {@link Runnable} as it was passed in, or a {@link TaskFuture}. Null once done. */
    private @Nullable Object work;

    /** What {@link Envelope} captured. */
    @Nullable
    Object context;

    /** While running, the worker; while queued, its entry in {@link Turns}, if there is one. */
    @Nullable
    Object holder;

    /** Links of the one {@link TaskList} that holds it. */
    @Nullable
    Task prev, next;

    /** The link of the inbox; {@link Door} says who writes it. */
    volatile @Nullable Task later;

    Task(@Nullable Object work) {
        this.work = work;
    }

    static Task of(Object work, Route route) {
        return route.isPlain() ? new Task(work) : new RoutedTask(work, route);
    }

    Route route() {
        return Route.PLAIN;
    }

    /** The schedule that this is a run of, if any. */
    @Nullable
    Schedule<?> schedule() {
        return null;
    }

    Object work() {
        return requireNonNull(work);
    }

    @Nullable
    TaskFuture<?> future() {
        return work instanceof TaskFuture<?> future ? future : null;
    }

    /** What the submitter passed in: a Runnable or a Callable. */
    Object original() {
        return work instanceof TaskFuture<?> future ? future.original() : work();
    }

    boolean hasDeadline() {
        return deadline < Timekeeper.NEVER;
    }

    Worker worker() {
        return (Worker) requireNonNull(holder);
    }

    /** False if someone waits on a future that only running this task can complete. */
    boolean droppable() {
        Object original = original();
        return !(original instanceof CompletableFuture.AsynchronousCompletionTask)
                && original.getClass().getNestHost() != ExecutorCompletionService.class;
    }

    /** Lets go of everything of the user's: the inbox keeps the last task that passed through it. */
    void clear() {
        if (work instanceof TaskFuture<?> future) {
            future.forgetBody();
        }
        state = DONE;
        work = null;
        context = null;
        holder = null;
    }
}
