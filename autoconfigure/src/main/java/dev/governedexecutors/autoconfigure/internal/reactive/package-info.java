/** A pool's slot for a Reactor subscription. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.reactive;

import org.jspecify.annotations.NullMarked;
