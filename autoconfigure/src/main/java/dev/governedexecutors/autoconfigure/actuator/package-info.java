/** Shows the pools at the {@code executors} endpoint. */
@NullMarked
package dev.governedexecutors.autoconfigure.actuator;

import org.jspecify.annotations.NullMarked;
