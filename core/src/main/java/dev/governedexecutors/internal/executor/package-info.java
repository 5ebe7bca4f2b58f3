/** Pools as users see them: tasks, their futures, and the threads that run them, on top of a limiter. */
@NullMarked
package dev.governedexecutors.internal.executor;

import org.jspecify.annotations.NullMarked;
