package dev.governedexecutors.internal.logging;

import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pools' log. A logger is user code: it may block, so it is never called under a lock, and it may throw. */
public final class Log {
    private static final Logger LOGGER = LoggerFactory.getLogger("dev.governedexecutors.GovernedExecutor");

    private Log() {}

    public static void write(Consumer<Logger> line) {
        try {
            line.accept(LOGGER);
        } catch (Throwable thrown) {
            report(thrown);
        }
    }

    /** Runs user code, and logs what it throws. */
    public static void runGuarded(Runnable callback) {
        try {
            callback.run();
        } catch (Throwable thrown) {
            report(thrown);
        }
    }

    /** Logs an exception that has nowhere else to go. */
    public static void report(Throwable thrown) {
        try {
            LOGGER.error("A callback from a pool threw. The pool goes on.", thrown);
        } catch (Throwable ignored) {
            // The logger is what is broken, so there is nowhere left to say so.
        }
    }
}
