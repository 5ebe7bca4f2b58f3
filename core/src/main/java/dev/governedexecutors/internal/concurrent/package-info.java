/** The lock, the clock, the shared timer and the bounded background threads. */
@NullMarked
package dev.governedexecutors.internal.concurrent;

import org.jspecify.annotations.NullMarked;
