package dev.governedexecutors.autoconfigure.internal.settings;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Prints the report in place of a stack trace. It goes first, since Boot has analyzers for what may wrap it. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class WrongSettingsFailureAnalyzer extends AbstractFailureAnalyzer<WrongSettingsException> {
    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, WrongSettingsException cause) {
        return new FailureAnalysis(
                cause.getMessage(), "Apply each fix above, then start the application again.", cause);
    }
}
