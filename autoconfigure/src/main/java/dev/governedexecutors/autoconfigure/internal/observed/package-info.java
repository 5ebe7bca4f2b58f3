/** Watches the pools that a service depends on and that the starter did not build. It changes nothing in them. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.observed;

import org.jspecify.annotations.NullMarked;
