/** A report service with a pool for each workload: reports, notifications and audit. */
@NullMarked
package dev.governedexecutors.sample;

import org.jspecify.annotations.NullMarked;
