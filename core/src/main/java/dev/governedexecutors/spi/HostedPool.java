package dev.governedexecutors.spi;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.internal.executor.Pools;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a framework can ask of a pool. Every pool that a builder makes implements this. Applications do not need it. */
public interface HostedPool extends GovernedExecutor {
    /** The pool that this thread built last, for finding one that a factory method has wrapped in something else. */
    static @Nullable HostedPool lastBuilt() {
        return Pools.lastBuilt();
    }

    /**
     * A view whose tasks are admitted in that way.
     *
     * @param completionExceptions whether its futures hold each failure inside a {@code CompletionException}, as those of
     *     {@code CompletableFuture.supplyAsync} do
     */
    PoolView view(Acceptance acceptance, boolean completionExceptions);

    /**
     * Decides now about tasks that will come as {@link Acceptance#RESERVED}, when nobody can be told of a refusal. It
     * refuses if the queue is already full, or, for a caller that is itself a follow-up, if follow-ups have reached their
     * limit. Under {@code block} and {@code caller-runs}, one caller at a time waits for room while tasks keep finishing.
     *
     * @throws java.util.concurrent.RejectedExecutionException which counts as one rejected task
     */
    void requireRoom();

    /**
     * Takes a slot as {@link PoolView#call} does, for a call that the caller ends itself.
     *
     * @param view this pool, or one of its views
     */
    Permit acquire(PoolView view);

    /** Where a sample of the running tasks stand now, commonest first. */
    List<Diagnosis.Spot> spots();

    /** The time on the pool's clock, for {@link #hasUnfinished}. */
    long now();

    /**
     * Whether a task is worth waiting for. That leaves out long-lived tasks, the calling thread's own, and those that
     * cannot start until such tasks end.
     *
     * @param runningAfter leaves out the running tasks that were accepted by this time
     * @param acceptedBy leaves out the tasks that were accepted after this time
     * @param except leaves out the tasks on these threads
     */
    boolean hasUnfinished(long runningAfter, long acceptedBy, Set<Thread> except);

    /**
     * Drops the tasks that wait and interrupts those that run, except long-lived ones and the caller's own. The pool stays
     * open.
     *
     * @return how many tasks never started
     */
    int abandonTasks();

    /** Interrupts the long-lived tasks, and returns their threads. */
    List<Thread> interruptLongLived();

    /**
     * Like {@link #shutdownNow()}, also for a pool that {@linkplain PoolHost#ownsPool() its host owns}. It does not
     * interrupt the caller.
     *
     * @return how many tasks never started
     */
    int terminate();
}
