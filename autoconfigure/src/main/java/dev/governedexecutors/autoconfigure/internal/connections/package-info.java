/** {@code limited-by}: holds pools to the connections of a DataSource. Not API. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.connections;

import org.jspecify.annotations.NullMarked;
