/**
 * The engine. Not API: anything here may change in any release. {@code Floor} explains the concurrency.
 *
 * <p>A task goes {@code Submitter}, {@code Gate}, {@code Door}, {@code Backlog}, {@code Worker}, {@code Ledger}.
 */
@NullMarked
package dev.governedexecutors.engine;

import org.jspecify.annotations.NullMarked;
