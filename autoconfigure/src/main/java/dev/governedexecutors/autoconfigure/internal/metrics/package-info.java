/** Reports each pool to Micrometer. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.metrics;

import org.jspecify.annotations.NullMarked;
