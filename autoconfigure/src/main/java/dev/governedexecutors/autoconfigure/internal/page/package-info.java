/** The live page. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.page;

import org.jspecify.annotations.NullMarked;
