/** Carries thread-local state from a submitter to its task: Micrometer's accessors, Log4j 2's stack and TransmittableThreadLocal. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.context;

import org.jspecify.annotations.NullMarked;
