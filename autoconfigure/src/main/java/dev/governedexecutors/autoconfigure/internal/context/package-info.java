/** Carries what is registered with Micrometer's context-propagation from a submitter to its task. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.context;

import org.jspecify.annotations.NullMarked;
