/** Applies a Spring Cloud refresh to the running pools. */
@NullMarked
package dev.governedexecutors.autoconfigure.refresh;

import org.jspecify.annotations.NullMarked;
