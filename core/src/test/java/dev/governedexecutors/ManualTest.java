package dev.governedexecutors;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The manual's examples that need no Spring. */
class ManualTest extends PoolTestBase {
    private final AtomicInteger refreshes = new AtomicInteger();

    private static String render(int id) {
        return "report " + id;
    }

    private void refreshCache() {
        refreshes.incrementAndGet();
    }

    @Test
    void aPoolInPlainJava() throws Exception {
        GovernedExecutor pool = GovernedExecutor.builder("reports")
                .maxSize(40)
                .queueCapacity(400)
                .rejectionPolicy(RejectionPolicy.ABORT)
                .build();

        CompletableFuture<String> report = pool.submit(() -> render(7));
        boolean accepted = pool.tryExecute(this::refreshCache);

        pool.awaitIdle(Duration.ofSeconds(30));
        long succeeded = pool.snapshot().tasks().succeeded();
        pool.shutdown(Duration.ofSeconds(20));

        assertThat(report).isCompletedWithValue("report 7");
        assertThat(accepted).isTrue();
        assertThat(succeeded).isEqualTo(2);
        assertThat(refreshes).hasValue(1);
        assertThat(pool.isTerminated()).isTrue();
    }

    @Test
    void aViewWithADeadline() throws Exception {
        GovernedExecutor pool = start(builder());
        CompletableFuture<String> quote =
                pool.withDeadline(Duration.ofMillis(800)).submit(() -> render(7));
        assertThat(result(quote)).isEqualTo("report 7");
    }

    @Test
    void viewsChain() throws Exception {
        GovernedExecutor pool = start(builder());
        long accountId = 42;
        String customerId = "acme";
        pool.withKey(accountId).execute(this::refreshCache);
        pool.withTenant(customerId).withPriority(5).execute(this::refreshCache);
        idle(pool);
        assertThat(refreshes).hasValue(2);
    }

    private static final class Client {
        String quote(int id) throws IOException {
            return "quote " + id;
        }

        void ping() {}

        CompletableFuture<String> quoteLater(int id) {
            return CompletableFuture.completedFuture("quote " + id);
        }
    }

    @Test
    void calls() throws Exception {
        GovernedExecutor pricing = start(builder());
        Client client = new Client();

        String quote = pricing.call(() -> client.quote(7));
        pricing.withPriority(5).run(() -> client.ping());
        CompletableFuture<String> later = pricing.callAsync(() -> client.quoteLater(7));

        assertThat(later).isCompletedWithValue(quote);
        assertThat(idle(pricing).tasks().succeeded()).isEqualTo(3);
    }

    @Test
    void aLiveChange() {
        GovernedExecutor pool = start(builder());
        pool.reconfigure(settings -> settings.maxSize(20).queueCapacity(200));
        assertThat(pool.snapshot().limit()).isEqualTo(20);
    }
}
