/** Our pools beside their peers. */
@NullMarked
package dev.governedexecutors.benchmarks;

import org.jspecify.annotations.NullMarked;
