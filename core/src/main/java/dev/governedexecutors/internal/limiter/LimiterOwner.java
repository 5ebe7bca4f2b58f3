package dev.governedexecutors.internal.limiter;

/** What a limiter needs from the pool that it belongs to. */
public interface LimiterOwner {

    /** Under the lock: makes a runner, which the limiter starts later. */
    Runner newRunner();

    /** Under the lock: whether samples are wanted although nothing happens. */
    boolean needsSamples();

    /** Once a second while anything happens. Called on the shared timer, so it must not block. */
    void sampleDue();

    /** A ticket has found no room, at most once in ten seconds. Called on the shared timer too. */
    void filledUp();

    /** The last runner has retired after a shutdown. It may be called again if it runs out of memory. */
    void terminated();
}
