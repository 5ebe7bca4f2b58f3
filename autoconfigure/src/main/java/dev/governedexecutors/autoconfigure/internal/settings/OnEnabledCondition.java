package dev.governedexecutors.autoconfigure.internal.settings;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Matches unless {@code executors.enabled} is false. Boot's property conditions would take {@code yes}, or a typing
 * error, as false.
 */
public final class OnEnabledCondition extends SpringBootCondition {
    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        try {
            boolean disabled = Boolean.FALSE.equals(Binder.get(context.getEnvironment())
                    .bind("executors.enabled", Boolean.class)
                    .orElse(true));
            return new ConditionOutcome(!disabled, "executors.enabled is " + !disabled);
        } catch (BindException e) {
            return ConditionOutcome.match("executors.enabled is wrong, which the check of the settings will report");
        }
    }
}
