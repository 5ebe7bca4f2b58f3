package dev.governedexecutors.autoconfigure.settings;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.Setting;
import java.time.Duration;
import java.util.Map;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** The time that Spring gives the drain before it goes on to close the beans that tasks use. */
final class ShutdownPhase {
    private static final String PROPERTY = "spring.lifecycle.timeout-per-shutdown-phase";
    private static final Duration SPRINGS_DEFAULT = Duration.ofSeconds(30);
    private static final Duration OUR_DEFAULT =
            GovernedExecutor.builder("any").settings().shutdownTimeout();
    private static final Duration AFTER_INTERRUPT = Duration.ofSeconds(1);

    private final Duration length;

    ShutdownPhase(Environment environment) {
        Duration given = read(environment);
        length = given.isNegative() ? Duration.ZERO : given;
    }

    private static Duration read(Environment environment) {
        try {
            return Binder.get(environment).bind(PROPERTY, Duration.class).orElseGet(() -> SPRINGS_DEFAULT);
        } catch (BindException reportedByBoot) {
            return SPRINGS_DEFAULT;
        }
    }

    /** Reports a {@code shutdown-timeout} that Spring would cut short. */
    void check(Section section, Map<Setting, Object> values) {
        if (values.get(Setting.SHUTDOWN_TIMEOUT) instanceof Duration timeout && timeout.compareTo(length) > 0) {
            String limit = length.toMillisPart() == 0 ? length.toSeconds() + "s" : length.toMillis() + "ms";
            section.report(
                    Setting.SHUTDOWN_TIMEOUT.key(),
                    "is longer than the " + limit + " that Spring waits for pools to drain",
                    "Lower it, or raise " + PROPERTY + ".");
        }
    }

    /** Shortens our default to fit: nobody set it, so it is no fault. Leaves interrupted tasks time to end. */
    void fitDefault(Map<Setting, Object> defaults) {
        Duration half = length.dividedBy(2);
        Duration fitting = length.minus(half.compareTo(AFTER_INTERRUPT) < 0 ? half : AFTER_INTERRUPT);
        if (fitting.compareTo(OUR_DEFAULT) < 0) {
            defaults.putIfAbsent(Setting.SHUTDOWN_TIMEOUT, fitting);
        }
    }
}
