/** The lock, and what keeps the cores from slowing each other. It knows nothing of pools. Not API. */
@NullMarked
package dev.governedexecutors.engine.sync;

import org.jspecify.annotations.NullMarked;
