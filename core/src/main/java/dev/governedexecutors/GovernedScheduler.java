package dev.governedexecutors;

import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A pool of kind {@code scheduled}. A schedule holds one place in the queue until it ends, and no thread between runs.
 * Each run is a submission when it falls due, and its lateness is its wait time. A periodic task never overlaps itself,
 * and does not keep the context that it was scheduled from.
 *
 * <p>{@link #shutdown()} ends periodic schedules, runs the one-off tasks due within {@code shutdown-timeout}, and drops
 * the others. {@link #suspend()} keeps every schedule for {@link #resume()}.
 */
public interface GovernedScheduler extends GovernedExecutor, ScheduledExecutorService {

    /**
     * Runs a task again and again. Unlike the JDK's periodic methods, it goes on after a run that throws.
     *
     * @param nextDelay asked now, and then after each run: the time until the next run, negative if that is overdue, or
     *     null to end the schedule. If it throws after a run, the schedule ends with that exception.
     */
    ScheduledFuture<?> repeat(Runnable task, Supplier<@Nullable Duration> nextDelay);

    /**
     * Prepares to stop, refusing nothing. Until {@link #resume()}, periodic tasks do not start, and {@link #awaitIdle}
     * also waits for the one-off tasks due within {@code shutdown-timeout} from now.
     */
    void windDown();
}
