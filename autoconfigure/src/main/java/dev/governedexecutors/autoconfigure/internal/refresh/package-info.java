/** Applies a Spring Cloud refresh to the running pools. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.refresh;

import org.jspecify.annotations.NullMarked;
