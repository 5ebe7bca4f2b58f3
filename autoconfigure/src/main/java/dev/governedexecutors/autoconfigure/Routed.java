package dev.governedexecutors.autoconfigure;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives each call of an {@code @Async} or {@link Governed} method a key, a priority or a tenant in its pool. Each attribute is a SpEL
 * expression over the arguments ({@code #order.id}, {@code #p0}), checked at start-up and evaluated on the calling
 * thread. One that is left out, or gives null, has no effect.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface Routed {

    /** Calls with equal keys run one at a time, in order, across all methods that use the pool. */
    String key() default "";

    /** A whole number; higher goes first. */
    String priority() default "";

    /** Tenants take turns. */
    String tenant() default "";
}
