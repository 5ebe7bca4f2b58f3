package dev.governedexecutors.internal.limiter;

/** What the limiter is to do with a ticket that it has no room for. */
public enum WhenFull {
    REFUSE,
    /** Refuse it, and spare the details. */
    REFUSE_QUIETLY,
    /** Drop the oldest ticket of the lowest priority, if that makes room. */
    EVICT,
    /** Have its submitter wait. */
    BLOCK,
    /** Accept it beyond the queue's capacity, up to a limit, since nobody would retry it. */
    FOLLOW_UP,
    /** Accept it however long the queue is, since that was promised. */
    ACCEPT,
    RUN_ON_CALLER,
    /** For tests: as if there were never room. */
    ALWAYS_RUN_ON_CALLER
}
