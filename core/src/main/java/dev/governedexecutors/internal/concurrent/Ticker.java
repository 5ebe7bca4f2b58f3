package dev.governedexecutors.internal.concurrent;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A source of time. Tests pass a fake one. */
public interface Ticker {
    /** A time that is never reached, yet can have any setting added to it without overflow. */
    long NEVER = Long.MAX_VALUE / 4;

    /** Nanoseconds from some origin. Never negative, so that times compare with {@code <}. */
    long now();

    /** A duration in nanoseconds, and at most {@link #NEVER} either way. */
    static long nanos(Duration time) {
        return Math.max(-NEVER, Math.min(NEVER, TimeUnit.NANOSECONDS.convert(time)));
    }
}
