/** Samples in, findings and advice out. Each finding has one small rule, and none of them touches a pool. */
@NullMarked
package dev.governedexecutors.internal.diagnosis;

import org.jspecify.annotations.NullMarked;
