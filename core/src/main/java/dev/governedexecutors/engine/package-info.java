/**
 * The engine. Not API: anything here may change in any release. {@code Floor} explains the concurrency.
 *
 * <ul>
 *   <li>Task: {@code Task}, {@code TaskFuture}, {@code Route}; {@code Floor} settles it, in the {@code Ledger}.
 *   <li>Admission: {@code Submitter}, {@code Gate}, {@code Door}, {@code Admission}, {@code Pace}.
 *   <li>Overflow: {@code Overflow}, {@code WaitingRoom}, {@code Losses}.
 *   <li>Backlog: {@code Backlog}, {@code Keys}, {@code Turns}, {@code Deadlines}, {@code Agenda}.
 *   <li>Workers: {@code Crew}, {@code Worker}, {@code Repose}, {@code Threads}, {@code Runner}.
 *   <li>Watchdog: {@code Watchdog}, {@code Patrol}, {@code Sampler}, {@code WaitGraph}.
 * </ul>
 *
 * <p>These share state behind two locks, so they share a package, and none of that state is public. What stands alone
 * is in {@code overload}, {@code diagnosis} and {@code sync}.
 */
@NullMarked
package dev.governedexecutors.engine;

import org.jspecify.annotations.NullMarked;
