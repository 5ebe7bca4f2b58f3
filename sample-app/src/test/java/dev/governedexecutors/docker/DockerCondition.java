package dev.governedexecutors.docker;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.testcontainers.DockerClientFactory;

final class DockerCondition implements ExecutionCondition {
    private static final String SKIP_NOTHING = "tests.skipNothing";

    /** Surefire sends System.err to a file, where nobody would learn of the skip. */
    private static final PrintStream CONSOLE =
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        if (DockerClientFactory.instance().isDockerAvailable()) {
            return ConditionEvaluationResult.enabled("A Docker engine answers.");
        }
        return withoutDocker(context.getDisplayName(), Boolean.getBoolean(SKIP_NOTHING), CONSOLE);
    }

    static ConditionEvaluationResult withoutDocker(String test, boolean skipNothing, PrintStream console) {
        String lack = test + " needs a Docker engine, and none answers.";
        if (skipNothing) {
            throw new IllegalStateException(lack + " Start one, or unset " + SKIP_NOTHING + ".");
        }
        console.println("SKIPPED: " + lack + " With -D" + SKIP_NOTHING + "=true this is a failure.");
        return ConditionEvaluationResult.disabled(lack);
    }
}
