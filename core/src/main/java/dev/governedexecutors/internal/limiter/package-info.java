/**
 * Decides which work may run, and counts what becomes of it. It starts no thread and runs no work. {@code Limiter} is the
 * way in, and explains the concurrency. Its lock guards the other classes here, unless they say otherwise.
 */
@NullMarked
package dev.governedexecutors.internal.limiter;

import org.jspecify.annotations.NullMarked;
