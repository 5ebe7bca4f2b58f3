/** The arithmetic of overload: the predicted wait, standing overload and the adaptive limit. Not API. No threads, no clock. */
@NullMarked
package dev.governedexecutors.engine.overload;

import org.jspecify.annotations.NullMarked;
