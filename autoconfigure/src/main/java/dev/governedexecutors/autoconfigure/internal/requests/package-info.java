/** Puts HTTP requests under pools, by the rules in {@code executors.requests}. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.requests;

import org.jspecify.annotations.NullMarked;
