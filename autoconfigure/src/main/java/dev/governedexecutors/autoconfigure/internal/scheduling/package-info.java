/** Spring's TaskScheduler and {@code @Scheduled} on a pool. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.scheduling;

import org.jspecify.annotations.NullMarked;
