package dev.governedexecutors;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** The corners in which a pool's future must act as the JDK's own do. */
class FutureContractTest extends PoolTestBase {
    private final RuntimeException thrown = new CancellationException("another future's");
    private final Runnable failing = this::fail;

    private void fail() {
        throw thrown;
    }

    @Test
    void aTaskThatThrowsCancellationExceptionHasFailedAndIsNotCancelled() {
        GovernedScheduler pool = (GovernedScheduler) start(sized(2, 10).kind(PoolKind.SCHEDULED));

        for (Future<?> future : List.of(
                pool.submit(failing),
                pool.schedule(failing, 0, SECONDS),
                pool.scheduleAtFixedRate(failing, 0, 1, SECONDS))) {
            assertThatThrownBy(() -> result(future))
                    .isInstanceOf(ExecutionException.class)
                    .cause()
                    .isSameAs(thrown);
            assertThat(future.isCancelled()).isFalse();
        }
    }

    @Test
    void completeAsyncDoesNotCallItsSupplierOnceTheFutureIsDone() throws Exception {
        CompletableFuture<Boolean> future = start(sized(1, 1)).submit(() -> true);
        AtomicBoolean called = new AtomicBoolean();
        result(future);

        assertThat(result(future.completeAsync(() -> called.getAndSet(true), Runnable::run)))
                .isTrue();
        assertThat(called).isFalse();
    }

    @Test
    void aFailureReadThroughExceptionNowIsNotLoggedAsUnheard() throws Exception {
        GovernedExecutor pool = start(sized(1, 1));
        CompletableFuture<?> future = pool.submit(failing);
        // By reflection, since Java 17 has no such method on Future.
        Method exceptionNow = future.getClass().getMethod("exceptionNow");
        exceptionNow.setAccessible(true);
        until(future::isDone);

        assertThat(exceptionNow.invoke(future)).isSameAs(thrown);
        pool.close();
        assertThat(logLines()).isEmpty();
    }

    @Test
    void aFailureHandedOnAsAMinimalStageIsNotLoggedAsUnheard() throws Exception {
        GovernedExecutor pool = start(sized(1, 1));
        CompletableFuture<?> future = pool.submit(failing);
        until(future::isDone);

        assertThat(future.minimalCompletionStage().toCompletableFuture()).isCompletedExceptionally();
        pool.close();
        assertThat(logLines()).isEmpty();
    }
}
