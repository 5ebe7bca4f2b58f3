package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.internal.context.GovernedExecutorsContextAutoConfiguration;
import dev.governedexecutors.autoconfigure.internal.metrics.PoolMetricsAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.OverridingClassLoader;

/** Redeploys an application {@code soak.contexts} times, with a new class loader each time and one meter registry. */
class ContextSoakTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final MeterRegistry registry = new SimpleMeterRegistry();

    /** The application's code. Each deployment has its own copy of this class. */
    public static class Work implements Consumer<GovernedExecutor> {
        @Override
        public void accept(GovernedExecutor pool) {
            pool.submit(() -> "done").join();
            pool.submit(() -> Integer.parseInt("kept as the last failure"))
                    .exceptionally(failure -> 0)
                    .join();
            if (pool instanceof ScheduledExecutorService scheduler) {
                scheduler.scheduleAtFixedRate(() -> {}, 0, 1, TimeUnit.HOURS);
            }
        }
    }

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void stoppedContextsLeaveNoThreadMeterOrClassLoader() {
        // Boot's binder keeps the class loader of whoever uses it first.
        withEveryKind().run(context -> assertThat(context).hasNotFailed());
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int i = Integer.getInteger("soak.contexts", 30); i > 0; i--) {
            loaders.add(deployAndStop());
            assertThat(registry.getMeters()).isEmpty();
        }

        await().pollInSameThread()
                .atMost(PATIENCE)
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .filteredOn(thread -> !before.contains(thread) && !servesVirtualThreads(thread))
                        .extracting(Thread::getName)
                        .isEmpty());
        await().pollInSameThread().atMost(PATIENCE).untilAsserted(() -> {
            clearSoftReferences();
            assertThat(loaders).filteredOn(loader -> loader.get() != null).isEmpty();
        });
    }

    /** The JVM starts these with its first virtual thread, and keeps them. */
    private static boolean servesVirtualThreads(Thread thread) {
        return thread.getClass().getSimpleName().equals("CarrierThread")
                || thread.getName().startsWith("VirtualThread-");
    }

    private WeakReference<ClassLoader> deployAndStop() {
        ClassLoader loader = new OverridingClassLoader(getClass().getClassLoader()) {
            @Override
            protected boolean isEligibleForOverriding(String name) {
                return name.equals(Work.class.getName());
            }
        };
        withEveryKind().withClassLoader(loader).run(context -> {
            context.getBeansOfType(MeterBinder.class).values().forEach(binder -> binder.bindTo(registry));
            @SuppressWarnings("unchecked")
            Consumer<GovernedExecutor> work = (Consumer<GovernedExecutor>)
                    loader.loadClass(Work.class.getName()).getConstructor().newInstance();
            List<GovernedExecutor> pools =
                    context.getBean(GovernedExecutors.class).pools();
            pools.forEach(work);
            assertThat(registry.find("executor.active").gauges()).isNotEmpty().hasSameSizeAs(pools);
        });
        return new WeakReference<>(loader);
    }

    private ApplicationContextRunner withEveryKind() {
        return application(
                        "pools.mail.core-size=1",
                        "pools.mail.deadline=1h",
                        "pools.mail.run-timeout=1h",
                        "pools.sums.kind=fork-join",
                        "pools.jobs.kind=scheduled",
                        "pools.calls.kind=" + (Runtime.version().feature() >= 21 ? "virtual" : "platform"))
                .withConfiguration(AutoConfigurations.of(
                        PoolMetricsAutoConfiguration.class, GovernedExecutorsContextAutoConfiguration.class))
                .withBean(MeterRegistry.class, () -> registry);
    }

    /** Spring's caches hold class loaders softly, and the JVM must clear those before it refuses an allocation. */
    private static void clearSoftReferences() {
        long moreThanTheHeap = Runtime.getRuntime().maxMemory() / Long.BYTES + 1;
        int length = (int) Math.min(moreThanTheHeap, Integer.MAX_VALUE - 8);
        try {
            assertThat(new long[(int) (moreThanTheHeap / length) + 1][length])
                    .as("an array larger than the heap")
                    .isNull();
        } catch (OutOfMemoryError expected) {
            System.gc();
        }
    }
}
