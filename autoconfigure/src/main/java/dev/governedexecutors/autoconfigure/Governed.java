package dev.governedexecutors.autoconfigure;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs each call of a method in one of a pool's slots, with no change of thread. It goes on a method, a class or an
 * interface, and needs no {@code @Enable} annotation.
 *
 * <p>A method that returns a {@code CompletionStage} holds its slot until the stage completes. A {@code Mono} or a
 * {@code Flux} takes a slot for each subscription, and a Kotlin {@code suspend} function keeps its slot while it is
 * suspended. Any other method is a {@link dev.governedexecutors.PoolView#call}. {@link Routed} gives a call a key, a
 * priority or a tenant.
 */
@Target({ElementType.METHOD, ElementType.TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface Governed {
    /** The pool's name, which may be a placeholder. */
    String value();
}
