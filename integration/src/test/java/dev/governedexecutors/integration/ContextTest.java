package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.result;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.governedexecutors.GovernedExecutor;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.CoroutineStart;
import kotlinx.coroutines.ExecutorsKt;
import kotlinx.coroutines.GlobalScope;
import kotlinx.coroutines.future.FutureKt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;

/** Whom code runs as, where a library hands it to a pool. */
class ContextTest {
    private final App app = Side.POOL.start(Tenants.class);
    private final GovernedExecutor pool = app.pool("work");

    @AfterEach
    void stop() {
        SecurityContextHolder.clearContext();
        Tenants.CURRENT.remove();
        MDC.clear();
        app.close();
    }

    private static void signIn(String user) {
        SecurityContextHolder.setContext(new SecurityContextImpl(new TestingAuthenticationToken(user, "")));
        Tenants.CURRENT.set(user);
        MDC.put("user", user);
    }

    private static String whoAmI() {
        Authentication user = SecurityContextHolder.getContext().getAuthentication();
        return "user " + (user == null ? null : user.getName()) + ", tenant " + Tenants.CURRENT.get() + ", MDC "
                + MDC.get("user");
    }

    @Test
    void aStageOnACachesSharedFutureNeverRunsAsWhoeverStartedTheLoad() throws Exception {
        Gate loading = new Gate();
        AsyncLoadingCache<String, String> cache = Caffeine.newBuilder()
                .executor(pool)
                .buildAsync(key -> {
                    loading.run();
                    return "price";
                });
        signIn("alice");
        // One future for each stage: a thread that has run one stage of a future may go on to submit the next.
        assertThat(cache.get("sku")).isNotDone();
        assertThat(cache.get("other")).isNotDone();
        signIn("bob");
        CompletableFuture<String> seen = cache.get("other").thenApplyAsync(price -> whoAmI(), pool);
        CompletableFuture<String> mine = cache.get("sku").thenApplyAsync(price -> whoAmI(), pool.withCurrentContext());
        loading.open();

        App.until(seen::isDone);
        assertThat(result(seen)).isEqualTo("user null, tenant null, MDC alice");
        assertThat(result(mine)).isEqualTo("user bob, tenant bob, MDC bob");
    }

    @Test
    void aChainFromSubmitRunsAsItsAuthorThoughTheFirstTaskEndsLater() throws Exception {
        Gate gate = new Gate();
        signIn("alice");
        CompletableFuture<?> shared = pool.submit(gate);
        signIn("bob");
        List<CompletableFuture<String>> seen =
                List.of(shared.thenApplyAsync(value -> whoAmI(), pool), shared.thenApply(value -> whoAmI()));
        gate.open();

        for (CompletableFuture<String> stage : seen) {
            App.until(stage::isDone);
            assertThat(result(stage)).isEqualTo("user bob, tenant bob, MDC bob");
        }
    }

    @Test
    void aCoroutineNeverRunsAsWhoeverResumedIt() throws Exception {
        CompletableFuture<kotlin.Unit> awaited = new CompletableFuture<>();
        CompletableFuture<String> seen = new CompletableFuture<>();
        // This is launch(dispatcher) { awaited.await() }, whose completion runs where the coroutine was resumed.
        BuildersKt.launch(
                        GlobalScope.INSTANCE,
                        ExecutorsKt.from((Executor) pool).plus(EmptyCoroutineContext.INSTANCE),
                        CoroutineStart.UNDISPATCHED,
                        (scope, continuation) -> FutureKt.await(awaited, continuation))
                .invokeOnCompletion(failure -> {
                    seen.complete(Thread.currentThread().getName() + ": " + whoAmI());
                    return kotlin.Unit.INSTANCE;
                });
        signIn("alice");
        awaited.complete(kotlin.Unit.INSTANCE);

        assertThat(result(seen)).startsWith("work-1").endsWith(": user null, tenant null, MDC alice");
    }

    @Test
    void aViewMadeByBobRunsHisStageAsHimAndNoTaskCanChangeThat() throws Exception {
        CompletableFuture<String> price = new CompletableFuture<>();
        signIn("bob");
        Executor asBob = pool.withCurrentContext();
        CompletableFuture<String> seen = price.thenRunAsync(
                        () -> SecurityContextHolder.getContext().setAuthentication(null), asBob)
                .thenApplyAsync(value -> whoAmI(), asBob);
        signIn("alice");
        price.complete("7");

        assertThat(result(seen)).isEqualTo("user bob, tenant bob, MDC bob");
    }
}
