/** The pools' bean definitions, and the start-up checks on how the application uses them. Not API. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.wiring;

import org.jspecify.annotations.NullMarked;
