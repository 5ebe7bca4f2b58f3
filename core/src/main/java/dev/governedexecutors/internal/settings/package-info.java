/** A pool's settings in the form that the engine reads. The rules for them are beside the builder, in the API. */
@NullMarked
package dev.governedexecutors.internal.settings;

import org.jspecify.annotations.NullMarked;
