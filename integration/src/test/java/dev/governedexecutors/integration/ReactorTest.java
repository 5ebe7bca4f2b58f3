package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.PATIENCE;
import static dev.governedexecutors.integration.App.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** The manual's recipe for blocking work in a Reactor pipeline. {@link GovernedTest} has the one for a {@code Mono}. */
class ReactorTest {
    private static String render() {
        return Thread.currentThread().getName();
    }

    @Test
    void aRefusalIsAnErrorSignalAndDisposingOfTheSchedulerLeavesThePoolRunning() throws Exception {
        try (App app = Side.POOL.start()) {
            GovernedExecutor reports = app.pool("work");
            Scheduler scheduler = Schedulers.fromExecutorService(reports);
            Mono<String> report = Mono.fromCallable(() -> render())
                    .subscribeOn(scheduler)
                    .onErrorReturn(RejectedExecutionException.class, "busy");

            Gate full = app.fill("work");
            String refused = report.block(PATIENCE);
            full.open();

            assertThat(refused).isEqualTo("busy");
            assertThat(app.tasks("work").rejected()).isOne();
            assertThat(report.block(PATIENCE)).startsWith("work-");
            scheduler.dispose();
            assertThat(result(reports.submit(() -> render()))).startsWith("work-");
        }
    }
}
