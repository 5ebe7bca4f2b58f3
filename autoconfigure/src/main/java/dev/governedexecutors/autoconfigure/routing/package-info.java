/** Sends {@code @Async} and {@code @Scheduled} methods to their pools and views. Not API. */
@NullMarked
package dev.governedexecutors.autoconfigure.routing;

import org.jspecify.annotations.NullMarked;
