/** Samples in, findings and advice out. Not API. Nothing here touches a pool or a clock. */
@NullMarked
package dev.governedexecutors.engine.diagnosis;

import org.jspecify.annotations.NullMarked;
