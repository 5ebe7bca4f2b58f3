/** The executors endpoint. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.actuator;

import org.jspecify.annotations.NullMarked;
