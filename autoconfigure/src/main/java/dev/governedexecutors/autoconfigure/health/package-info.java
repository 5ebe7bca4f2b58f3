/** Reports broken pools to Boot 4's health endpoint. */
@NullMarked
package dev.governedexecutors.autoconfigure.health;

import org.jspecify.annotations.NullMarked;
