package dev.governedexecutors;

/** Whether a pool adds threads before it queues, or after. */
public enum Growth {
    /** A task waits only when {@code max-size} tasks are running. */
    THREADS_FIRST,
    /** The JDK's order: grow past {@code core-size} only when the queue is full. */
    QUEUE_FIRST;

    /** The name as written in settings. */
    @Override
    public String toString() {
        return Words.kebab(this);
    }
}
