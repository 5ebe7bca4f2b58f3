package dev.governedexecutors.internal.concurrent;

/** Who holds a lock, which decides how many of the deferred actions that thread then runs itself. */
public enum Caller {
    /** A thread of the application, which expects the futures that it has ended to be complete on return. */
    USER,
    /** A thread that has other work to do, which must not wait for another task's callbacks. */
    WORKER,
    /** The shared timer, which must not run anything that can block. */
    TIMER;

    boolean runs(Action.Kind kind) {
        return kind == Action.Kind.WAKE
                || (kind == Action.Kind.THREADS && this != TIMER)
                || (kind == Action.Kind.CALLBACK && this == USER);
    }
}
