/** Puts the calls of {@code @Governed} methods under their pools. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.governed;

import org.jspecify.annotations.NullMarked;
