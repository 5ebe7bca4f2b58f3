package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.result;
import static dev.governedexecutors.integration.App.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.governedexecutors.autoconfigure.Governed;
import dev.governedexecutors.autoconfigure.Routed;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.scheduling.annotation.Async;

/** The manual's recipe for Spring's {@code @Retryable}. */
class RetryableTest {
    static class Market {
        final AtomicInteger tries = new AtomicInteger();

        long price(String symbol) throws IOException {
            if (tries.incrementAndGet() == 1) {
                throw new IOException("The first try fails.");
            }
            return symbol.length();
        }
    }

    @EnableResilientMethods(proxyTargetClass = true)
    static class Retrying {}

    static class Quotes {
        private final Market market;

        Quotes(Market market) {
            this.market = market;
        }

        @Retryable(
                excludes = {RejectedExecutionException.class, InterruptedException.class},
                delay = 100)
        @Governed("quotes")
        public long quote(String symbol) throws IOException {
            return market.price(symbol);
        }

        @Async("quotes")
        @Retryable(maxRetries = 1, delay = 1)
        public CompletableFuture<Void> hang() throws InterruptedException {
            market.tries.incrementAndGet();
            new CountDownLatch(1).await();
            return CompletableFuture.completedFuture(null);
        }

        @Async("quotes")
        @Routed(key = "'one'")
        @Retryable(delay = 50)
        public CompletableFuture<Void> inOrder(String symbol, Queue<String> done) throws IOException {
            market.price(symbol);
            done.add(symbol);
            return CompletableFuture.completedFuture(null);
        }
    }

    private final App app =
            App.start(App.with(Retrying.class, Market.class, Quotes.class), "executors.pools.quotes.max-size=2");
    private final Quotes quotes = app.bean(Quotes.class);

    @AfterEach
    void stop() {
        app.close();
    }

    @Test
    void eachTryIsACallOfItsOwn() throws Exception {
        assertThat(quotes.quote("ACME")).isEqualTo(4);

        assertThat(app.tasks("quotes").failed()).isOne();
        assertThat(app.tasks("quotes").succeeded()).isOne();
    }

    @Test
    void aRefusalIsNotRetried() throws Exception {
        Gate full = app.fill("quotes");
        try {
            assertThatThrownBy(() -> quotes.quote("ACME")).isInstanceOf(RejectedExecutionException.class);
        } finally {
            full.open();
        }

        assertThat(app.tasks("quotes").rejected()).isOne();
    }

    @Test
    void aTryThatFollowsTheInterruptOfARunTimeoutIsInterruptedToo() throws Exception {
        app.pool("quotes").reconfigure(settings -> settings.runTimeout(Duration.ofMillis(200)));

        assertThatThrownBy(() -> result(quotes.hang())).hasCauseInstanceOf(TimeoutException.class);

        until(() -> app.pool("quotes").snapshot().active() == 0);
        assertThat(app.tasks("quotes").timedOut()).isOne();
    }

    @Test
    void aTaskKeepsItsKeysTurnWhileItRetries() throws Exception {
        Queue<String> done = new ConcurrentLinkedQueue<>();

        quotes.inOrder("first", done);
        result(quotes.inOrder("second", done));

        assertThat(done).containsExactlyElementsOf(List.of("first", "second"));
    }
}
