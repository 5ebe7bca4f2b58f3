package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.spi.HostedPool;
import org.springframework.scheduling.TaskScheduler;

/**
 * A declared pool of kind {@code scheduled} as a bean. A run that throws ends a schedule made through
 * {@link java.util.concurrent.ScheduledExecutorService}, as the JDK specifies, but not one made through
 * {@link TaskScheduler}.
 */
public abstract class GovernedTaskScheduler extends GovernedTaskExecutor implements GovernedScheduler, TaskScheduler {
    /** For the starter. */
    protected GovernedTaskScheduler(HostedPool pool) {
        super(pool);
    }
}
