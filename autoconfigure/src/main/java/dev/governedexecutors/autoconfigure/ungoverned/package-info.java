/** Reads the executor beans that are not governed pools. */
@NullMarked
package dev.governedexecutors.autoconfigure.ungoverned;

import org.jspecify.annotations.NullMarked;
