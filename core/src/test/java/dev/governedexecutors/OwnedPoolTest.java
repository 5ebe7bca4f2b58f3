package dev.governedexecutors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.spi.HostedPool;
import dev.governedexecutors.spi.PoolHost;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A pool that only its host may stop. */
class OwnedPoolTest extends PoolTestBase {
    private final HostedPool pool = (HostedPool) sized(3, 10)
            .host(new PoolHost() {
                @Override
                public boolean ownsPool() {
                    return true;
                }
            })
            .build();

    @AfterEach
    void terminate() {
        pool.terminate();
    }

    @Test
    void everyKindOfShutdownIsIgnoredAndTheFirstIsLoggedWithItsCaller() throws Exception {
        pool.shutdown();
        assertThat(pool.shutdownNow()).isEmpty();
        assertThat(pool.shutdown(Duration.ZERO)).isTrue();
        pool.close();

        assertThat(pool.isShutdown()).isFalse();
        assertThat(result(pool.submit(() -> "ran"))).isEqualTo("ran");
        assertThat(logLines()).singleElement().asString().contains("ignored a shutdown from", "OwnedPoolTest");
    }

    @Test
    void closeWaitsForEarlierTasksAndNotForLaterOrLongLivedOnes() throws Exception {
        occupy(pool.longLived(), 1);
        Hold earlier = occupy(pool, 1);
        assertThat(pool.awaitTermination(1, TimeUnit.MILLISECONDS)).isFalse();
        Background closing = background(pool::close).parked();
        occupy(pool, 1);

        assertThat(closing.done()).isNotDone();
        earlier.release();
        result(closing.done());
    }

    @Test
    void aTaskThatClosesItsOwnPoolWaitsNeitherForItselfNorForWhatIsQueuedBehindIt() throws Exception {
        PoolView keyed = pool.withKey("one");
        result(keyed.submit(() -> {
            keyed.execute(NOTHING);
            pool.close();
        }));

        assertThat(idle(pool).tasks().succeeded()).isEqualTo(2);
    }

    @Test
    void abandoningSparesLongLivedTasksAndTheCallerAndLeavesThePoolOpen() throws Exception {
        CountDownLatch started = new CountDownLatch(2);
        Callable<Void> untilInterrupted = () -> {
            started.countDown();
            new CountDownLatch(1).await();
            return null;
        };
        CompletableFuture<Void> loop = pool.longLived().submit(untilInterrupted);
        CompletableFuture<Void> task = pool.submit(untilInterrupted);
        started.await();

        assertThat(result(pool.submit(() -> {
                    pool.execute(NOTHING);
                    return pool.abandonTasks() + " " + Thread.currentThread().isInterrupted();
                })))
                .isEqualTo("1 false");
        assertThat(failureOf(task)).isInstanceOf(InterruptedException.class);
        assertThat(result(pool.submit(loop::isDone))).isFalse();
        assertThat(pool.interruptLongLived()).hasSize(1);
        assertThat(failureOf(loop)).isInstanceOf(InterruptedException.class);
    }
}
