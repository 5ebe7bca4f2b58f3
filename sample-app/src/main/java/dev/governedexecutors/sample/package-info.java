/** A report service with a pool for each workload: reports, notifications, audit, quotes and charts. */
@NullMarked
package dev.governedexecutors.sample;

import org.jspecify.annotations.NullMarked;
