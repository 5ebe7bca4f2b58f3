/** Bounded, named, instrumented pools. Start at {@link dev.governedexecutors.GovernedExecutor}. */
@NullMarked
package dev.governedexecutors;

import org.jspecify.annotations.NullMarked;
