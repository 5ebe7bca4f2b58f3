package dev.governedexecutors.spi;

/** How a pool admits a task, where a framework knows more about that task than its type says. */
public enum Acceptance {
    /** By the pool's bounds and its rejection policy. */
    ORDINARY,
    /** As through {@link dev.governedexecutors.PoolView#longLived()}. */
    LONG_LIVED,
    /** Its submitter holds a slot of the same pool and may wait for it, so it gets a free slot or none, and never queues. */
    IMMEDIATE,
    /** Someone waits for a result that only running the task can give, so it is refused aloud and never dropped. */
    UNDROPPABLE,
    /** Like {@link #FOLLOW_UP} if the submitting thread is running a follow-up, and otherwise like {@link #ORDINARY}. */
    CHAINED,
    /** A follow-up that the pool's bounds and policy apply to. The pool's deadline does not. */
    BEST_EFFORT,
    /**
     * Nobody would retry the task, so it may fill the queue to ten times its capacity, and at least to 10,000. It never
     * expires, waits for room or runs on its caller. Under a policy that discards, this is {@link #BEST_EFFORT}.
     */
    FOLLOW_UP,
    /** A follow-up that {@link HostedPool#requireRoom()} has agreed to. Only a pool that has stopped refuses it. */
    RESERVED
}
