package dev.governedexecutors;

/** What a pool does with a task that it has no room for. Any other refusal throws, whatever the policy. */
public enum RejectionPolicy {
    /** Throw to the submitter. */
    ABORT,
    /** Run the task on the submitting thread. Throws on an event-loop thread; blocks inside a transaction. */
    CALLER_RUNS,
    /** Refuse the task quietly, by failing its future. Throws if that future is out of the pool's reach. */
    DISCARD,
    /**
     * Drop the oldest task of the lowest priority, and queue this one. Throws if there is none that can be dropped, or if that
     * one outranks this.
     */
    DISCARD_OLDEST,
    /** Wait up to {@code block-timeout} for room. Throws on an event-loop thread. A task from the pool's own worker does not wait, and is queued beyond the capacity. */
    BLOCK;
    private final String text = Words.kebab(this);

    /** The name as written in settings. */
    @Override
    public String toString() {
        return text;
    }
}
