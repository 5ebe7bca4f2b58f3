/** Sends {@code @Async} methods to their pools. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.async;

import org.jspecify.annotations.NullMarked;
