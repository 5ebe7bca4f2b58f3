/** Has a pool decide before a commit about the listeners that follow it. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.transaction;

import org.jspecify.annotations.NullMarked;
