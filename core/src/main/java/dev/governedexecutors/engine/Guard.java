package dev.governedexecutors.engine;

import dev.governedexecutors.GovernedExecutor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps what a callback or a logger throws from unwinding the engine. */
final class Guard {
    static final Logger LOG = LoggerFactory.getLogger(GovernedExecutor.class);

    private Guard() {}

    static void run(Runnable callback) {
        try {
            callback.run();
        } catch (Throwable thrown) {
            report(thrown);
        }
    }

    static void report(Throwable thrown) {
        try {
            LOG.error("A callback from a pool threw. The pool goes on.", thrown);
        } catch (Throwable ignored) {
            // The logger is what is broken, so there is nowhere left to say so.
        }
    }
}
