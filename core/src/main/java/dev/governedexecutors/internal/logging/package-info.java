/** The log, and how figures are written in it. */
@NullMarked
package dev.governedexecutors.internal.logging;

import org.jspecify.annotations.NullMarked;
