package dev.governedexecutors.spi;

/** What it costs the application if a call parks its thread. */
public enum Parking {
    /** The thread is not one of the server's few. */
    FREE,
    /** It is one of them, and the pool is within its share. */
    WITHIN_SHARE,
    /** The call may wait only in the place of a less important one that holds such a thread. */
    OVER_SHARE
}
