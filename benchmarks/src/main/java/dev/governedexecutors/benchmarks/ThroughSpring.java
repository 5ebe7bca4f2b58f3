package dev.governedexecutors.benchmarks;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.slf4j.MDC;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.support.ContextPropagatingTaskDecorator;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** Bursts from a caller with entries in its MDC, to 2 threads: through the bean, and through {@code @Async}. */
@Warmup(iterations = 12, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class ThroughSpring extends Measured {
    @Param({"3", "40"})
    public int size;

    @Param({"GOVERNED", "SPRING_TIMED"})
    public Contender contender;

    private final Map<String, String> entries = new HashMap<>();
    private ConfigurableApplicationContext context;
    private Executor bean;
    private Executor async;

    /** The application's side. */
    @EnableAsync(proxyTargetClass = true)
    public static class Service {
        @Async("bench")
        public void run(Runnable task) {
            task.run();
        }
    }

    /** The peer, set up to do what ours does by default. */
    static class Peer {
        @Bean
        ThreadPoolTaskExecutor threads() {
            ContextRegistry.getInstance().registerThreadLocalAccessor(new Slf4jThreadLocalAccessor());
            ThreadPoolTaskExecutor pool = Contender.springPool(2, BOUND);
            pool.setTaskDecorator(new ContextPropagatingTaskDecorator());
            return pool;
        }

        @Bean
        Executor bench(ThreadPoolTaskExecutor threads, MeterRegistry registry) {
            return ExecutorServiceMetrics.monitor(registry, threads, "bench");
        }
    }

    @Setup
    public void start() {
        for (int i = 0; i < size; i++) {
            entries.put("key" + i, "4bf92f35");
        }
        context = contender == Contender.GOVERNED
                ? Application.with(Service.class)
                        .properties("executors.pools.bench.max-size=2", "executors.pools.bench.queue-capacity=" + BOUND)
                        .run()
                : Application.with(Service.class, Peer.class)
                        .properties("executors.enabled=false")
                        .run();
        bean = context.getBean("bench", Executor.class);
        async = context.getBean(Service.class)::run;
        MDC.setContextMap(entries);
        for (Executor way : new Executor[] {bean, async}) {
            if (!entries.equals(
                    CompletableFuture.supplyAsync(MDC::getCopyOfContextMap, way).join())) {
                throw new IllegalStateException("The MDC does not reach the tasks.");
            }
        }
    }

    @TearDown
    public void stop() {
        context.close();
    }

    @Benchmark
    @OperationsPerInvocation(BURST)
    public void bean() throws InterruptedException {
        MDC.setContextMap(entries);
        Batch.run(bean, BURST);
    }

    @Benchmark
    @OperationsPerInvocation(BURST)
    public void async() throws InterruptedException {
        MDC.setContextMap(entries);
        Batch.run(async, BURST);
    }
}
