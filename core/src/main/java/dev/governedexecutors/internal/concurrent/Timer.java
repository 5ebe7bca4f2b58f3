package dev.governedexecutors.internal.concurrent;

import java.util.function.BooleanSupplier;

/** Time, alarms and threads: all that the engine takes from outside, so that tests can replace it. */
public interface Timer extends Ticker {

    /**
     * Makes an alarm that is not yet set.
     *
     * @param action runs on a thread that all pools share, so it must be brief, wait for no lock and call no user code.
     *     It sets the alarm again, or returns false to be retried in a moment.
     */
    Alarm newAlarm(BooleanSupplier action);

    /** Runs the body, which may block, on another thread, or throws. Only a {@link BoundedExecutor} calls this. */
    void startThread(String name, Runnable body);
}
