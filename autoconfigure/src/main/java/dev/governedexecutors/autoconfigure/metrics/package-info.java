/** Reports each pool to Micrometer. */
@NullMarked
package dev.governedexecutors.autoconfigure.metrics;

import org.jspecify.annotations.NullMarked;
