/** Reports broken pools to Boot 4's health endpoint. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.health;

import org.jspecify.annotations.NullMarked;
