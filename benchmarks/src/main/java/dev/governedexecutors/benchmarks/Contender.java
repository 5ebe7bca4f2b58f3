package dev.governedexecutors.benchmarks;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.governedexecutors.GovernedExecutor;
import io.github.resilience4j.bulkhead.ThreadPoolBulkhead;
import io.github.resilience4j.bulkhead.ThreadPoolBulkheadConfig;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;
import org.dromara.dynamictp.core.aware.AwareManager;
import org.dromara.dynamictp.core.executor.DtpExecutor;
import org.dromara.dynamictp.core.support.ExecutorWrapper;
import org.eclipse.jetty.util.BlockingArrayQueue;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jboss.threads.EnhancedQueueExecutor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** Each pool that is measured, in its best ordinary configuration for a number of threads and a bound. */
public enum Contender {
    /** The bean, with context propagation and Prometheus meters. */
    GOVERNED(Role.OURS, Contender::governedBean),
    GOVERNED_CORE(Role.OURS, Contender::governedCore),
    JDK_ARRAY(Role.BARE, (threads, bound) -> jdk(threads, new ArrayBlockingQueue<>(bound))),
    JDK_LINKED(Role.BARE, (threads, bound) -> jdk(threads, new LinkedBlockingQueue<>(bound))),
    SPRING(Role.BARE, Contender::spring),
    JBOSS(Role.BARE, Contender::jboss),
    JETTY(Role.BARE, Contender::jetty),
    RESILIENCE4J(Role.BARE, Contender::resilience4j),
    JDK_ARRAY_TIMED(JDK_ARRAY),
    JDK_LINKED_TIMED(JDK_LINKED),
    SPRING_TIMED(SPRING),
    JBOSS_TIMED(JBOSS),
    JETTY_TIMED(JETTY),
    DYNAMIC_TP(
            Role.INSTRUMENTED,
            (threads, bound) ->
                    dynamicTp(new DtpExecutor(threads, threads, 60, SECONDS, new LinkedBlockingQueue<>(bound))));

    /** What a contender is compared as. */
    enum Role {
        OURS,
        /** Times no task. */
        BARE,
        INSTRUMENTED
    }

    private interface Factory {
        Subject start(int threads, int bound) throws Exception;
    }

    final Role role;

    @SuppressWarnings("ImmutableEnumChecker") // Stateless.
    private final Factory factory;

    Contender(Role role, Factory factory) {
        this.role = role;
        this.factory = factory;
    }

    Contender(Contender bare) {
        this(Role.INSTRUMENTED, (threads, bound) -> timed(bare.start(threads, bound)));
    }

    String label() {
        return switch (this) {
            case GOVERNED -> "Governed, the bean";
            case GOVERNED_CORE -> "Governed, core alone";
            case JDK_ARRAY -> "JDK array";
            case JDK_LINKED -> "JDK linked";
            case SPRING -> "Spring";
            case JBOSS -> "JBoss";
            case JETTY -> "Jetty";
            case RESILIENCE4J -> "Resilience4j";
            case DYNAMIC_TP -> "Dynamic TP";
            default -> valueOf(name().replace("_TIMED", "")).label() + " + Micrometer";
        };
    }

    Subject start(int threads, int bound) throws Exception {
        return factory.start(threads, bound);
    }

    /** Each further setting is written as {@code key=value}. */
    static Subject governedBean(int threads, int bound, String... settings) {
        ConfigurableApplicationContext context = Application.start(
                Stream.concat(Stream.of("max-size=" + threads, "queue-capacity=" + bound), Stream.of(settings))
                        .map(setting -> "executors.pools.bench." + setting)
                        .toArray(String[]::new));
        MeterRegistry registry = context.getBean(PrometheusMeterRegistry.class);
        return new Subject(
                context.getBean("bench", GovernedExecutor.class),
                () -> (long) registry.get("executor")
                        .tag("name", "bench")
                        .functionTimer()
                        .count(),
                context);
    }

    private static Subject governedCore(int threads, int bound) {
        GovernedExecutor pool = GovernedExecutor.builder("bench")
                .maxSize(threads)
                .queueCapacity(bound)
                .build();
        return new Subject(pool, () -> pool.snapshot().runTime().count(), pool::shutdownNow);
    }

    private static Subject timed(Subject bare) {
        MeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        ExecutorService pool = ExecutorServiceMetrics.monitor(registry, bare.pool(), "bench");
        return new Subject(pool, () -> registry.get("executor").timer().count(), bare);
    }

    private static Subject bare(ExecutorService pool, AutoCloseable stop) {
        return new Subject(pool, () -> 0, stop);
    }

    private static Subject jdk(int threads, BlockingQueue<Runnable> queue) {
        ExecutorService pool = new ThreadPoolExecutor(threads, threads, 60, SECONDS, queue);
        return bare(pool, pool::shutdownNow);
    }

    static ThreadPoolTaskExecutor springPool(int threads, int bound) {
        ThreadPoolTaskExecutor pool = new ThreadPoolTaskExecutor();
        pool.setCorePoolSize(threads);
        pool.setMaxPoolSize(threads);
        pool.setQueueCapacity(bound);
        return pool;
    }

    private static Subject spring(int threads, int bound) {
        ThreadPoolTaskExecutor pool = springPool(threads, bound);
        pool.initialize();
        return bare(Subject.withSubmit(pool), pool::shutdown);
    }

    private static Subject jboss(int threads, int bound) {
        ExecutorService pool = new EnhancedQueueExecutor.Builder()
                .setCorePoolSize(threads)
                .setMaximumPoolSize(threads)
                .setMaximumQueueSize(bound)
                .setRegisterMBean(false)
                .build();
        return bare(pool, pool::shutdownNow);
    }

    private static Subject jetty(int threads, int bound) throws Exception {
        QueuedThreadPool pool = new QueuedThreadPool(threads, threads, new BlockingArrayQueue<>(bound));
        pool.setReservedThreads(0);
        pool.start();
        return bare(Subject.withSubmit(pool), pool::stop);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The bulkhead has no execute.
    private static Subject resilience4j(int threads, int bound) {
        ThreadPoolBulkhead pool = ThreadPoolBulkhead.of(
                "bench",
                ThreadPoolBulkheadConfig.custom()
                        .coreThreadPoolSize(threads)
                        .maxThreadPoolSize(threads)
                        .queueCapacity(bound)
                        .build());
        return bare(Subject.withSubmit(pool::submit), pool);
    }

    /** Dynamic TP times the tasks of a pool only once it is registered. */
    static Subject dynamicTp(DtpExecutor pool) {
        pool.setThreadPoolName("bench");
        ExecutorWrapper wrapper = new ExecutorWrapper(pool);
        AwareManager.register(wrapper);
        return new Subject(
                pool,
                () -> (long) wrapper.getThreadPoolStatProvider()
                        .getPerformanceProvider()
                        .getSnapshotAndReset()
                        .getTps(),
                pool::shutdownNow);
    }
}
