/** Builds the pools, and knows which there are. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.pools;

import org.jspecify.annotations.NullMarked;
