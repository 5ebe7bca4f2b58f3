package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static dev.governedexecutors.autoconfigure.Wiring.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.GovernedScheduler;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.scheduling.support.CronTrigger;

@ExtendWith(OutputCaptureExtension.class)
@SuppressWarnings("FutureReturnValueIgnored")
class SchedulingTest {
    private static final String JOBS = "pools.night-jobs.kind=scheduled";
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @EnableScheduling
    static class Jobs {
        final CompletableFuture<String> plain = new CompletableFuture<>();
        final CompletableFuture<String> named = new CompletableFuture<>();

        @Scheduled(fixedDelay = 3_600_000)
        void plain() {
            plain.complete(Thread.currentThread().getName());
        }

        @Scheduled(fixedRate = 3_600_000, scheduler = "${scheduler:nightJobs}")
        void named() {
            named.complete(Thread.currentThread().getName());
        }
    }

    static class OwnScheduler {
        @Bean
        SimpleAsyncTaskScheduler own() {
            SimpleAsyncTaskScheduler own = new SimpleAsyncTaskScheduler();
            own.setThreadNamePrefix("own-");
            return own;
        }
    }

    static class OwnExecutor {
        @Bean
        ScheduledExecutorService own() {
            return Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("own-"));
        }
    }

    static class OwnPool {
        @Bean
        GovernedScheduler own() {
            return GovernedExecutor.builder("own").buildScheduler();
        }
    }

    static class OwnConfigurer implements SchedulingConfigurer, AutoCloseable {
        private final ScheduledExecutorService own = new OwnExecutor().own();

        @Override
        public void configureTasks(ScheduledTaskRegistrar registrar) {
            registrar.setScheduler(own);
        }

        @Override
        public void close() {
            own.shutdownNow();
        }
    }

    private static void assertThreads(ApplicationContext context, String plain, String named) {
        Jobs jobs = context.getBean(Jobs.class);
        assertThat(jobs.plain).succeedsWithin(PATIENCE).asString().startsWith(plain);
        assertThat(jobs.named).succeedsWithin(PATIENCE).asString().startsWith(named);
    }

    private static GovernedTaskScheduler jobs(ApplicationContext context) {
        return context.getBean("night-jobs", GovernedTaskScheduler.class);
    }

    record Injected(TaskScheduler any, TaskScheduler nightJobs, TaskScheduler mail, List<TaskScheduler> all) {}

    record InjectedExecutors(ScheduledExecutorService any, ScheduledExecutorService nightJobs) {}

    @Test
    void bootsSchedulerKeepsAllThatNamesNoScheduledPool() {
        application(JOBS, "pools.mail.max-size=1")
                .withUserConfiguration(Jobs.class)
                .withBean(Injected.class)
                .run(context -> {
                    assertThreads(context, "scheduling-", "night-jobs-");
                    TaskScheduler boots = context.getBean("taskScheduler", TaskScheduler.class);
                    assertThat(context.getBean(Injected.class))
                            .isEqualTo(new Injected(boots, jobs(context), boots, List.of(boots)));
                });
    }

    @ParameterizedTest
    @ValueSource(classes = {OwnScheduler.class, OwnExecutor.class, OwnPool.class, OwnConfigurer.class})
    void theApplicationsOwnSchedulerKeepsPlainMethods(Class<?> own) {
        for (String other : List.of("platform", "scheduled")) {
            application(JOBS, "pools.other.kind=" + other)
                    .withUserConfiguration(Jobs.class, own)
                    .run(context -> assertThreads(context, "own-", "night-jobs-"));
        }
    }

    @Test
    void theApplicationsOwnExecutorCanStillBeNamedAndInjected() {
        application(JOBS)
                .withPropertyValues("scheduler=own")
                .withUserConfiguration(Jobs.class, OwnExecutor.class)
                .withBean(InjectedExecutors.class)
                .run(context -> {
                    assertThreads(context, "own-", "own-");
                    assertThat(context.getBean(InjectedExecutors.class))
                            .isEqualTo(new InjectedExecutors(
                                    context.getBean("own", ScheduledExecutorService.class), jobs(context)));
                });
    }

    @Test
    void aLonePoolDoesNotCapturePlainMethods() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(GovernedExecutorsAutoConfiguration.class))
                .withPropertyValues("executors." + JOBS)
                .withUserConfiguration(Jobs.class)
                .run(context -> assertThreads(context, "pool-", "night-jobs-"));
    }

    @Test
    void aDefaultSchedulerThatAConfigurerWouldOverrideStopsStartUp() {
        application(JOBS, "default-scheduler=night-jobs")
                .withUserConfiguration(Jobs.class, OwnConfigurer.class)
                .run(context -> assertThat(report(context))
                        .contains("executors.default-scheduler", "would be overridden", "OwnConfigurer"));
    }

    @AutoConfiguration(after = GovernedExecutorsAutoConfiguration.class)
    static class LateConfigurer {
        @Bean
        OwnConfigurer late() {
            return new OwnConfigurer();
        }
    }

    @Test
    void aConfigurerFromALaterAutoConfigurationLeavesNamedMethodsOnTheirPool() {
        application(JOBS)
                .withConfiguration(AutoConfigurations.of(LateConfigurer.class))
                .withUserConfiguration(Jobs.class)
                .run(context -> assertThreads(context, "own-", "night-jobs-"));
    }

    @Test
    void aTaskThatAConfigurerSchedulesAtOnceRunsOnTheDefaultScheduler() {
        CompletableFuture<String> thread = new CompletableFuture<>();
        application(JOBS, "default-scheduler=night-jobs")
                .withUserConfiguration(Jobs.class, Eager.class)
                .withBean(
                        Runnable.class,
                        () -> () -> thread.complete(Thread.currentThread().getName()))
                .run(context ->
                        assertThat(thread).succeedsWithin(PATIENCE).asString().startsWith("night-jobs-"));
    }

    @Order(0)
    record Eager(Runnable task) implements SchedulingConfigurer {
        @Override
        public void configureTasks(ScheduledTaskRegistrar registrar) {
            registrar.getScheduler().schedule(task, Instant.now());
        }
    }

    @EnableScheduling
    static class Delayed {
        final CountDownLatch ran = new CountDownLatch(4);

        @Scheduled(initialDelay = 1)
        @Scheduled(initialDelay = 1, scheduler = "nightJobs")
        @Scheduled(initialDelay = 1, fixedRate = 3_600_000, scheduler = "nightJobs")
        @Scheduled(initialDelay = 1, fixedDelay = 3_600_000, scheduler = "nightJobs")
        void run() {
            ran.countDown();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1})
    void initialDelaysHoldWhereAConfigurersSchedulerHasAClockOfItsOwn(int daysAhead) {
        try (SimpleAsyncTaskScheduler own = new SimpleAsyncTaskScheduler()) {
            own.setClock(Clock.offset(Clock.systemUTC(), Duration.ofDays(daysAhead)));
            application(JOBS)
                    .withUserConfiguration(Delayed.class)
                    .withBean(SchedulingConfigurer.class, () -> registrar -> registrar.setScheduler(own))
                    .run(context -> assertThat(
                                    context.getBean(Delayed.class).ran.await(30, TimeUnit.SECONDS))
                            .isTrue());
        }
    }

    @Test
    void aNameThatIsNoSchedulerStopsStartUp() {
        ApplicationContextRunner runner =
                application(JOBS, "pools.mail.max-size=1").withUserConfiguration(Jobs.class);
        runner.withPropertyValues("scheduler=nope")
                .run(context -> assertThat(report(context))
                        .contains("Jobs.named", "'nope', which is neither", "Use one of night-jobs,"));
        runner.withPropertyValues("scheduler=mail")
                .run(context -> assertThat(report(context))
                        .contains("which is a platform pool", "Set executors.pools.mail.kind to scheduled"));
    }

    @EnableScheduling
    static class Rates {
        final AtomicInteger refreshes = new AtomicInteger();

        @Scheduled(cron = "* * * * * *", scheduler = "polling")
        void refresh() {
            refreshes.incrementAndGet();
        }
    }

    @Test
    void theManualsExampleRunsCronOnItsPoolAndPlainMethodsOnTheDefaultScheduler() throws Exception {
        var yaml = new YamlPropertySourceLoader().load("page", new ClassPathResource("scheduling.yml"));
        application()
                .withInitializer(
                        context -> yaml.forEach(context.getEnvironment().getPropertySources()::addFirst))
                .withPropertyValues("scheduler=polling")
                .withUserConfiguration(Rates.class, Jobs.class)
                .run(context -> {
                    assertThreads(context, "housekeeping-", "polling-");
                    await().until(() ->
                            pool(context, "polling").snapshot().tasks().succeeded() > 1);
                    assertThat(context.getBean(Rates.class).refreshes).hasPositiveValue();
                    assertThat(context).hasBean("taskScheduler");
                });
    }

    @EnableScheduling
    static class FailsOnce {
        final AtomicInteger runs = new AtomicInteger();

        @Scheduled(fixedRate = 5, scheduler = "night-jobs")
        void run() {
            if (runs.incrementAndGet() == 1) {
                throw new IllegalStateException("the first run fails");
            }
        }
    }

    @Test
    void aMethodThatThrowsIsLoggedOnceCountedAndRunAgain(CapturedOutput output) {
        application(JOBS).withUserConfiguration(FailsOnce.class).run(context -> {
            await().until(() -> jobs(context).snapshot().tasks().succeeded() > 1);
            assertThat(jobs(context).snapshot().tasks().failed()).isOne();
            await().untilAsserted(
                            () -> assertThat(output).containsOnlyOnce("IllegalStateException: the first run fails"));
        });
    }

    @Test
    void aTriggerLearnsOfEachRunEvenOneThatThrewAndCanEndTheSchedule() {
        application(JOBS).run(context -> {
            Instant first = Instant.now().minusSeconds(5);
            List<Instant> times = new CopyOnWriteArrayList<>();
            ScheduledFuture<?> schedule = jobs(context)
                    .schedule(
                            () -> {
                                times.add(Instant.now());
                                throw new IllegalStateException("expected");
                            },
                            last -> {
                                if (last.lastCompletion() == null) {
                                    return first;
                                }
                                times.addAll(0, List.of(last.lastScheduledExecution(), last.lastActualExecution()));
                                times.add(last.lastCompletion());
                                return null;
                            });
            await().until(schedule::isDone);
            assertThat(times).hasSize(4).startsWith(first).isSorted();
            assertThat(times.get(1)).isAfter(first);
            assertThat((Object) jobs(context).schedule(() -> {}, last -> null)).isNull();
            await().until(() -> jobs(context).snapshot().scheduled() == 0);
        });
    }

    @Test
    void aFullPoolRefusesAScheduleUntilOneIsCancelled() {
        application(JOBS, "pools.night-jobs.queue-capacity=1").run(context -> {
            Instant tomorrow = Instant.now().plus(Duration.ofDays(1));
            ScheduledFuture<?> held = jobs(context).schedule(() -> {}, tomorrow);
            assertThatThrownBy(() -> jobs(context).schedule(() -> {}, new CronTrigger("@yearly")))
                    .isInstanceOf(TaskRejectedException.class);
            held.cancel(false);
            jobs(context).scheduleAtFixedRate(() -> {}, tomorrow, Duration.ofDays(1));
            assertThat(jobs(context).snapshot().scheduled()).isOne();
        });
    }

    @Test
    void aPausedContextHoldsPeriodicTasksUntilItIsRestarted() {
        application(JOBS, "pools.night-jobs.max-size=1").run(context -> {
            AtomicInteger runs = new AtomicInteger();
            context.pause();
            jobs(context).scheduleWithFixedDelay(runs::incrementAndGet, Duration.ofDays(1));
            // Due later, on the one thread, so it would come after the periodic task's first run.
            Future<Integer> seen = jobs(context).schedule(() -> runs.get(), 1, TimeUnit.MILLISECONDS);
            assertThat(seen).succeedsWithin(PATIENCE).isEqualTo(0);

            context.restart();
            await().until(() -> runs.get() == 1);
        });
    }

    @Test
    void stoppingRunsAOneOffThatIsSoonDueAndPausesPeriodicTasksUntilStart(CapturedOutput output) {
        application(JOBS).run(context -> {
            GovernedScheduler jobs = jobs(context);
            AtomicInteger runs = new AtomicInteger();
            jobs(context).scheduleAtFixedRate(runs::incrementAndGet, Duration.ofNanos(1));
            Future<String> soon = jobs.schedule(() -> "ran", 200, TimeUnit.MILLISECONDS);

            context.stop();
            assertThat(soon).succeedsWithin(Duration.ZERO).isEqualTo("ran");
            assertThat(output).doesNotContain("did not drain");

            int before = runs.get();
            context.start();
            await().until(() -> runs.get() > before);
        });
    }
}
