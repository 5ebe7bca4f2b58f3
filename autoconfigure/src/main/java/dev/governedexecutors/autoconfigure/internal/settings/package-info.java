/** Reads and checks everything under {@code executors}. Start at {@link Declarations}. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.settings;

import org.jspecify.annotations.NullMarked;
