package dev.governedexecutors.autoconfigure.internal.ungoverned;

import dev.governedexecutors.autoconfigure.internal.pools.ExecutorUnwrapper;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.ClassUtils;

/** What one executor shows of itself. What it does not show is left out, not guessed. */
final class ExecutorInspector {
    private static final String UNBOUNDED = "unbounded";
    private static final String JDK = "java.util.concurrent.";
    private static final Map<Class<?>, String> POLICIES = Map.of(
            ThreadPoolExecutor.AbortPolicy.class, "abort",
            ThreadPoolExecutor.CallerRunsPolicy.class, "caller-runs",
            ThreadPoolExecutor.DiscardPolicy.class, "discard",
            ThreadPoolExecutor.DiscardOldestPolicy.class, "discard-oldest");

    private final Class<?> type;
    private final Map<String, Object> size = new LinkedHashMap<>();
    private final Map<String, Object> bound = new LinkedHashMap<>();
    private final Map<String, Object> live = new LinkedHashMap<>();
    private final Map<String, String> findings = new LinkedHashMap<>();

    private ExecutorInspector(Class<?> type) {
        this.type = ClassUtils.getUserClass(type);
        String name = this.type.getName();
        if (is(ScheduledThreadPoolExecutor.class)
                || is(ThreadPoolTaskScheduler.class)
                || is(SimpleAsyncTaskScheduler.class)
                || name.equals(JDK + "Executors$DelegatedScheduledExecutorService")) {
            unboundedQueue("Declare a pool of kind scheduled under executors.pools in its place.");
        } else if (is(ForkJoinPool.class)) {
            unboundedQueue("Declare a pool of kind fork-join under executors.pools in its place.");
        } else if (name.equals(JDK + "Executors$FinalizableDelegatedExecutorService")
                || name.equals(JDK + "Executors$AutoShutdownDelegatedExecutorService")) {
            // Only newSingleThreadExecutor makes these, and the JDK lets nobody look inside.
            size.put("max", 1);
            unboundedQueue("Declare a pool with max-size 1 under executors.pools in its place.");
        } else if (is(VirtualThreadTaskExecutor.class) || name.equals(JDK + "ThreadPerTaskExecutor")) {
            unboundedThreads("Declare a pool of kind virtual under executors.pools in its place.");
        }
    }

    /** What the type alone tells, for a bean that does not exist yet. */
    static ExecutorInspector ofType(Class<?> type) {
        ExecutorInspector inspector = new ExecutorInspector(type);
        inspector.live.put("created", false);
        return inspector;
    }

    static ExecutorInspector of(Object bean) {
        Object executor = ExecutorUnwrapper.unwrap(bean);
        ExecutorInspector inspector = new ExecutorInspector(AopUtils.getTargetClass(executor));
        if (!AopUtils.isAopProxy(executor)) {
            inspector.read(executor);
        }
        return inspector;
    }

    private boolean is(Class<?> kind) {
        return kind.isAssignableFrom(type);
    }

    private void read(Object executor) {
        ThreadPoolExecutor threads = threadPoolOf(executor);
        if (threads != null) {
            readThreadPool(threads);
        } else if (executor instanceof ForkJoinPool pool) {
            size.put("current", pool.getPoolSize());
            size.put("max", pool.getParallelism());
            live.put("active", pool.getActiveThreadCount());
            live.put("queued", pool.getQueuedSubmissionCount() + pool.getQueuedTaskCount());
        } else if (executor instanceof SimpleAsyncTaskExecutor simple) {
            bound.putIfAbsent("queueCapacity", 0);
            if (simple.isThrottleActive()) {
                size.put("max", simple.getConcurrencyLimit());
            } else {
                unboundedThreads("Declare a pool under executors.pools in its place, or set a concurrency limit.");
            }
        }
    }

    private static @Nullable ThreadPoolExecutor threadPoolOf(Object executor) {
        try {
            if (executor instanceof ThreadPoolTaskExecutor spring) {
                return spring.getThreadPoolExecutor();
            } else if (executor instanceof ThreadPoolTaskScheduler spring) {
                return spring.getScheduledThreadPoolExecutor();
            }
        } catch (IllegalStateException notInitialised) {
            return null;
        }
        return executor instanceof ThreadPoolExecutor pool ? pool : null;
    }

    private void readThreadPool(ThreadPoolExecutor pool) {
        BlockingQueue<Runnable> queue = pool.getQueue();
        int queued = queue.size();
        long capacity = (long) queue.remainingCapacity() + queued;
        boolean neverFull = isEndless(capacity);
        size.put("current", pool.getPoolSize());
        size.put("core", pool.getCorePoolSize());
        // The JDK adds a thread above the core size only when the queue is full.
        int max = neverFull ? Math.max(1, pool.getCorePoolSize()) : pool.getMaximumPoolSize();
        size.put("max", max);
        size.put("largest", pool.getLargestPoolSize());
        if (neverFull) {
            unboundedQueue("Declare a pool under executors.pools in its place, or give it a queue capacity.");
        } else {
            bound.put("queueCapacity", (int) capacity);
        }
        if (isEndless(max)) {
            unboundedThreads("Declare a pool under executors.pools in its place, or give it a maximum size.");
        }
        RejectedExecutionHandler handler = pool.getRejectedExecutionHandler();
        live.put("policy", POLICIES.getOrDefault(handler.getClass(), shortName(handler.getClass())));
        live.put("active", pool.getActiveCount());
        live.put("queued", queued);
    }

    /** Well short of the largest int: a queue's two counts are read apart, and the JDK caps threads at 2^29 - 1. */
    private static boolean isEndless(long limit) {
        return limit >= (1 << 29) - 1;
    }

    private void unboundedQueue(String step) {
        bound.put("queueCapacity", UNBOUNDED);
        findings.putIfAbsent(
                "unbounded-queue",
                "Its queue has no bound, so under overload tasks wait ever longer until memory runs out. " + step);
    }

    private void unboundedThreads(String step) {
        size.put("max", UNBOUNDED);
        findings.putIfAbsent(
                "unbounded-threads",
                "Its threads have no bound, so under overload it starts ever more until memory runs out. " + step);
    }

    private static String shortName(Class<?> type) {
        return type.getSimpleName().isEmpty() ? type.getName() : type.getSimpleName();
    }

    /** The messages, by code. */
    Map<String, String> findings() {
        return findings;
    }

    /** @param unused whether nothing is known to give it work */
    Map<String, Object> fields(boolean unused) {
        boolean idle = unused && size.getOrDefault("largest", 0).equals(0);
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("type", shortName(type));
        if (!size.isEmpty()) {
            fields.put("size", size);
        }
        if (!bound.isEmpty()) {
            fields.put("bound", bound);
        }
        fields.putAll(live);
        List<Map<String, String>> found = findings.entrySet().stream()
                .filter(each -> !idle)
                .<Map<String, String>>map(
                        each -> new TreeMap<>(Map.of("code", each.getKey(), "message", each.getValue())))
                .toList();
        fields.put("findings", found);
        return fields;
    }
}
