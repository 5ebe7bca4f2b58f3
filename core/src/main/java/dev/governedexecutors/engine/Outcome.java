package dev.governedexecutors.engine;

/** How a submission ended. Each ends in exactly one. */
enum Outcome {
    SUCCEEDED,
    FAILED,
    TIMED_OUT,
    CANCELLED,
    CALLER_RAN,
    REJECTED,
    DROPPED
}
