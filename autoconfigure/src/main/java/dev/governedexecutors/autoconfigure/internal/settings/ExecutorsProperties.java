package dev.governedexecutors.autoconfigure.internal.settings;

import dev.governedexecutors.Growth;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.RejectionPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Describes the keys to IDEs, which complete the keys of a map's values only from a type. It also shows the
 * settings in force at Boot's configprops endpoint. {@link Declarations} is what reads them.
 *
 * @param enabled Whether to check these settings and create the pools.
 * @param defaultPool Name of the pool that serves plain Async methods and MVC async requests, in place of Boot's executor.
 * @param defaultScheduler Name of the scheduled pool that serves plain Scheduled methods.
 * @param endpoint The executors endpoint.
 * @param ungoverned What start-up does about other executor beans whose queue or threads are unbounded.
 * @param inline For tests: whether each task runs on the thread that submits it.
 * @param observe Whether to watch the web server's threads, connection pools and the JDK's own pools for trouble.
 * @param defaults Values for each pool that they suit and that does not set them.
 * @param pools Pools by name. Each becomes a bean of that name.
 * @param requests Rules that put HTTP requests under pools. The first that matches wins.
 */
@ConfigurationProperties(Keys.ROOT)
public record ExecutorsProperties(
        @DefaultValue("true") boolean enabled,
        String defaultPool,
        String defaultScheduler,
        Endpoint endpoint,
        @DefaultValue("warn") Ungoverned ungoverned,
        @DefaultValue("false") boolean inline,
        @DefaultValue("true") boolean observe,
        Pool defaults,
        Map<String, Pool> pools,
        List<Request> requests) {

    /**
     * A rule for HTTP requests.
     *
     * @param path Path pattern within the context path, such as /orders/**.
     * @param methods HTTP methods that the rule applies to. GET includes HEAD. When unset, all.
     * @param pool Name of the pool that limits these requests, or none.
     * @param priority Requests of higher priority get a slot first.
     * @param tenantHeader Name of a header, set by a gateway, that names the request's tenant.
     */
    public record Request(
            String path,
            List<String> methods,
            String pool,
            @DefaultValue("0") int priority,
            String tenantHeader) {}

    /**
     * The executors endpoint.
     *
     * @param writable Whether a POST to the endpoint may change a running pool.
     */
    public record Endpoint(@DefaultValue("false") boolean writable) {}

    /** What start-up does about an unbounded executor that is not a pool of ours. */
    public enum Ungoverned {
        WARN,
        FAIL,
        IGNORE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * The keys of one pool.
     *
     * @param kind What the tasks run on.
     * @param maxSize Most tasks running at once. When unset, core-size if that is above 0, else 8.
     * @param coreSize Threads kept when idle.
     * @param keepAlive Idle time before a thread above core-size ends.
     * @param allowCoreThreadTimeout Whether core threads end after keep-alive too.
     * @param prestart Whether the core threads start with the pool.
     * @param growth Whether the pool adds threads before it queues tasks, or only once the queue is full.
     * @param queueCapacity Most tasks waiting. 0 is a direct hand-off; there is no unbounded value.
     * @param rejectionPolicy What happens to a task that finds no room.
     * @param blockTimeout How long a blocked submitter waits for room, such as 10s; none never gives up.
     * @param shutdownTimeout Time to drain when the application stops, before tasks are interrupted.
     * @param threadNamePrefix What comes before a thread's number. When unset, the pool's name and a dash.
     * @param daemon Whether the JVM may exit while the threads live.
     * @param propagateContext Whether a task sees its submitter's MDC, trace and security context.
     * @param maxWait Refuse a task whose predicted wait is longer, such as 2s.
     * @param adaptive Whether to find the best concurrency under standing overload. Needs max-wait.
     * @param deadline Each task's time from submission until nobody wants its result, such as 800ms.
     * @param runTimeout Interrupt a task that runs longer, such as 30s, and fail its future.
     * @param sizing Derives max-size from a typical task.
     * @param tenantShare Largest part of the queue that one tenant may hold, such as 25%.
     * @param tenantMdcKey MDC entry that gives a task its tenant.
     * @param taskDecorators Names of the TaskDecorator beans to apply; an empty list for none. When unset, all.
     * @param deadlineHeader Name of a request header, such as X-Deadline, whose time can shorten a task's deadline.
     * @param limitedBy Name of the HikariCP DataSource bean whose connections the tasks use.
     */
    public record Pool(
            @DefaultValue("platform") PoolKind kind,
            Integer maxSize,
            @DefaultValue("0") int coreSize,
            @DefaultValue("60s") Duration keepAlive,
            @DefaultValue("false") boolean allowCoreThreadTimeout,
            @DefaultValue("false") boolean prestart,
            @DefaultValue("threads-first") Growth growth,
            @DefaultValue("100") int queueCapacity,
            @DefaultValue("abort") RejectionPolicy rejectionPolicy,
            // Text, or an IDE would mark "none" as an error.
            @DefaultValue("10s") String blockTimeout,
            @DefaultValue("20s") Duration shutdownTimeout,
            String threadNamePrefix,
            @DefaultValue("false") boolean daemon,
            @DefaultValue("true") boolean propagateContext,
            @DefaultValue("none") String maxWait,
            @DefaultValue("false") boolean adaptive,
            @DefaultValue("none") String deadline,
            @DefaultValue("none") String runTimeout,
            Sizing sizing,
            @DefaultValue("100%") String tenantShare,
            String tenantMdcKey,
            List<String> taskDecorators,
            String deadlineHeader,
            String limitedBy) {}

    /**
     * A typical task.
     *
     * @param waitTime Time that a task spends waiting on other systems.
     * @param computeTime Time that a task spends on a CPU.
     */
    public record Sizing(Duration waitTime, Duration computeTime) {}
}
