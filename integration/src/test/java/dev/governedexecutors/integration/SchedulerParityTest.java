package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.result;
import static dev.governedexecutors.integration.App.until;
import static dev.governedexecutors.integration.Side.clock;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.governedexecutors.GovernedExecutor;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.support.PeriodicTrigger;

/** Schedules, on Spring's scheduler and on a pool. */
class SchedulerParityTest {
    private static final Duration SOON = Duration.ofMillis(1);

    private static List<Function<Runnable, ScheduledFuture<?>>> periodicWays(TaskScheduler clock) {
        return List.of(
                task -> clock.scheduleAtFixedRate(task, SOON),
                task -> clock.scheduleAtFixedRate(task, Instant.EPOCH, SOON),
                task -> clock.scheduleWithFixedDelay(task, SOON),
                task -> clock.scheduleWithFixedDelay(task, Instant.now(), SOON),
                task -> clock.schedule(task, new PeriodicTrigger(SOON)));
    }

    @ParameterizedTest
    @EnumSource
    void aPeriodicTaskOutlivesItsErrorsKeepsItsDecoratorsValueAndCanBeCancelled(Side side) {
        try (App app = side.start(Tenants.class)) {
            for (Function<Runnable, ScheduledFuture<?>> way : periodicWays(clock(app))) {
                List<String> tenants = new CopyOnWriteArrayList<>();
                ScheduledFuture<?> schedule = Tenants.as(
                        "acme",
                        () -> way.apply(() -> {
                            tenants.add(String.valueOf(Tenants.CURRENT.get()));
                            if (tenants.size() == 1) {
                                throw new AssertionError("expected");
                            }
                        }));

                until(() -> tenants.size() >= 3);
                assertThat(List.copyOf(tenants)).containsOnly("acme");
                // Spring's future is that of one run, which may just have ended.
                until(() -> schedule.cancel(false) || schedule.isCancelled());
                assertThat(schedule.isDone()).isTrue();
                assertThatThrownBy(schedule::get).isInstanceOf(CancellationException.class);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aOneOffTasksFutureHasItsDelayAndThenItsException(Side side) {
        try (App app = side.start()) {
            ScheduledFuture<?> tomorrow =
                    clock(app).schedule(() -> {}, Instant.now().plus(Duration.ofDays(1)));
            ScheduledFuture<?> overdue = clock(app).schedule(() -> Integer.parseInt("x"), Instant.EPOCH);

            assertThat(tomorrow.getDelay(TimeUnit.HOURS)).isBetween(23L, 24L);
            assertThat(overdue.compareTo(tomorrow)).isNegative();
            assertThatThrownBy(overdue::get).hasCauseInstanceOf(NumberFormatException.class);
            assertThat(tomorrow.cancel(false)).isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource
    void theFutureOfATriggerCanBeWaitedOnForItsNextRun(Side side) throws Exception {
        try (App app = side.start()) {
            Thread waiter = Thread.currentThread();
            AtomicInteger runs = new AtomicInteger();
            ScheduledFuture<?> schedule = clock(app)
                    .schedule(
                            () -> {
                                until(() -> waiter.getState() == Thread.State.TIMED_WAITING);
                                runs.incrementAndGet();
                            },
                            new PeriodicTrigger(Duration.ofDays(1)));

            result(schedule);

            assertThat(runs).hasValue(1);
            assertThat(schedule.isDone()).isFalse();
            assertThatThrownBy(() -> schedule.get(1, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
            assertThat((Object) clock(app).schedule(() -> {}, last -> null)).isNull();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPeriodOfZeroIsRefused(Side side) {
        try (App app = side.start()) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> clock(app).scheduleAtFixedRate(() -> {}, Duration.ZERO));
        }
    }

    /** Stops long before the pools do. The one thread runs the job and then the probe, if the job is due at all. */
    static class Polled implements SmartLifecycle {
        final AtomicInteger runs = new AtomicInteger();
        final CompletableFuture<Integer> whileStopped = new CompletableFuture<>();
        private final Gate closing = new Gate();
        private final TaskScheduler clock;
        private volatile Future<?> probe;
        private volatile boolean running;

        Polled(@Qualifier("clock") TaskScheduler clock) {
            this.clock = clock;
        }

        @Scheduled(fixedRate = 1, timeUnit = TimeUnit.NANOSECONDS, scheduler = "clock")
        void poll() {
            if (runs.incrementAndGet() == 1) {
                probe = clock.schedule(() -> {}, Instant.now().plusMillis(1));
                closing.run();
            }
        }

        @Override
        public void start() {
            running = true;
        }

        @Override
        public void stop() {
            running = false;
            closing.open();
            until(probe::isDone);
            if (clock instanceof GovernedExecutor pool) {
                // A pool goes by arrival, so the probe came before the job's next run. This task would come after it.
                pool.submit(() -> {}).join();
            }
            whileStopped.complete(runs.get() - 1);
        }

        @Override
        public boolean isRunning() {
            return running;
        }
    }

    @ParameterizedTest
    @EnumSource
    void noPeriodicRunStartsOnceTheContextIsClosing(Side side) throws Exception {
        App app = side.start(Polled.class);
        Polled polled = app.bean(Polled.class);
        polled.closing.awaitArrivals(1);

        app.close();

        assertThat(result(polled.whileStopped)).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void schedulesGoOnAfterARestart(Side side) {
        try (App app = side.start()) {
            AtomicInteger runs = new AtomicInteger();
            clock(app).scheduleWithFixedDelay(runs::incrementAndGet, SOON);
            app.context().stop();
            int before = runs.get();
            app.context().start();

            until(() -> runs.get() > before + 1);
        }
    }
}
