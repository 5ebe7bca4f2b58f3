package dev.governedexecutors;

/** What a pool runs its tasks on. */
public enum PoolKind {
    /** Platform threads, reused from task to task. */
    PLATFORM,
    /** A new virtual thread for each task. Needs Java 21. */
    VIRTUAL,
    /** The JDK's work-stealing pool, for tasks that fork. Submitted tasks are bounded and counted, and forks are not. */
    FORK_JOIN,
    /** Platform threads, with the methods of {@link GovernedScheduler}. */
    SCHEDULED;
    private final String text = Words.kebab(this);

    /** The name as written in settings. */
    @Override
    public String toString() {
        return text;
    }

    /** Whether a pool of this kind takes {@linkplain PoolView#call calls} as well as tasks. */
    public boolean takesCalls() {
        return this == PLATFORM || this == VIRTUAL;
    }
}
