/** Serves the live page at the {@code executorsui} endpoint. */
@NullMarked
package dev.governedexecutors.autoconfigure.page;

import org.jspecify.annotations.NullMarked;
