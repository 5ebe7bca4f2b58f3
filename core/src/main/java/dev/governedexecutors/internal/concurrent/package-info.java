/** The lock, the clock, the shared timer and the bounded background threads. Nothing here knows of pools or tasks. */
@NullMarked
package dev.governedexecutors.internal.concurrent;

import org.jspecify.annotations.NullMarked;
