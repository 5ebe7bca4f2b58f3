package dev.governedexecutors.internal.limiter;

/** How a submission ended. Each ends in exactly one. */
public enum Outcome {
    SUCCEEDED,
    FAILED,
    TIMED_OUT,
    CANCELLED,
    CALLER_RAN,
    REJECTED,
    DROPPED
}
