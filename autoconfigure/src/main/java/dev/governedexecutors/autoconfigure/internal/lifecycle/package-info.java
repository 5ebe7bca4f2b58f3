/** Drains and ends the pools as the context stops. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
