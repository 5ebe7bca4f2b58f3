/** The arithmetic of overload: the predicted wait, standing overload and the adaptive limit. It has no threads and reads no clock. */
@NullMarked
package dev.governedexecutors.internal.overload;

import org.jspecify.annotations.NullMarked;
