/** Reads the executor beans that are not governed pools. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.ungoverned;

import org.jspecify.annotations.NullMarked;
