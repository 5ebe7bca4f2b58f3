package dev.governedexecutors.engine;

import dev.governedexecutors.engine.overload.Predictor;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Time, as the engine sees it. Tests pass a fake one. */
interface Timekeeper {
    /** A time that is never reached, yet can have any setting added to it without overflow. */
    long NEVER = Predictor.FOR_EVER;

    /** Nanoseconds from some origin. Never negative, so that times compare with {@code <}. */
    long now();

    /**
     * Runs the action on the shared timer at that time. The action must be brief and call no user code.
     *
     * @return what cancels it
     */
    Runnable at(long time, Runnable action);

    /** Runs the action, which may block, on some other thread. */
    void handOff(Runnable action);

    /** A duration in nanoseconds, and at most {@link #NEVER} either way. */
    static long nanos(Duration time) {
        return Math.max(-NEVER, Math.min(NEVER, TimeUnit.NANOSECONDS.convert(time)));
    }
}
