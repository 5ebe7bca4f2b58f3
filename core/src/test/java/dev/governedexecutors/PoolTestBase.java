package dev.governedexecutors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.governedexecutors.Refusal.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Makes pools for a test, and afterwards checks that each terminates and that its counts add up. */
public abstract class PoolTestBase {
    protected static final Duration PATIENCE = Duration.ofSeconds(30);
    protected static final Runnable NOTHING = () -> {};

    protected final Queue<ILoggingEvent> log = new ConcurrentLinkedQueue<>();

    private final List<GovernedExecutor> pools = new ArrayList<>();
    private final Queue<Hold> holds = new ConcurrentLinkedQueue<>();
    private final Logger logger = (Logger) LoggerFactory.getLogger(GovernedExecutor.class);
    private final AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            event.prepareForDeferredProcessing();
            log.add(event);
        }
    };

    @BeforeEach
    void listen() {
        appender.start();
        logger.addAppender(appender);
    }

    @AfterEach
    void everyPoolTerminatesWithItsCountsRight() throws InterruptedException {
        Thread.interrupted();
        MDC.clear();
        pools.forEach(GovernedExecutor::shutdownNow);
        holds.forEach(Hold::release);
        try {
            for (GovernedExecutor pool : pools) {
                assertThat(pool.awaitTermination(30, TimeUnit.SECONDS))
                        .as("%s terminates", pool.snapshot())
                        .isTrue();
                PoolSnapshot end = addsUp(pool);
                assertThat(end.active() + end.queued() + end.lingering() + end.poolSize())
                        .isZero();
            }
        } finally {
            logger.detachAppender(appender);
        }
    }

    protected PoolBuilder builder() {
        return GovernedExecutor.builder("test");
    }

    protected PoolBuilder sized(int slots, int places) {
        return builder().maxSize(slots).queueCapacity(places);
    }

    protected GovernedExecutor start(PoolBuilder builder) {
        return track(builder.build());
    }

    protected <P extends GovernedExecutor> P track(P pool) {
        pools.add(pool);
        return pool;
    }

    protected Hold hold() {
        Hold hold = new Hold();
        holds.add(hold);
        return hold;
    }

    /** Takes that many slots, and returns once the tasks are running. */
    protected Hold occupy(PoolView pool, int slots) {
        Hold hold = hold();
        for (int i = 0; i < slots; i++) {
            pool.execute(hold);
        }
        hold.awaitEntered(slots);
        return hold;
    }

    protected List<String> logLines() {
        return log.stream().map(ILoggingEvent::getFormattedMessage).toList();
    }

    protected static PoolSnapshot addsUp(GovernedExecutor pool) {
        PoolSnapshot now = pool.snapshot();
        PoolSnapshot.Tasks tasks = now.tasks();
        assertThat(tasks.submitted())
                .as("%s", now)
                .isEqualTo(tasks.succeeded()
                        + tasks.failed()
                        + tasks.timedOut()
                        + tasks.cancelled()
                        + tasks.rejected()
                        + tasks.callerRan()
                        + tasks.dropped()
                        + now.active()
                        + now.queued()
                        - now.lingering());
        return now;
    }

    protected static PoolSnapshot idle(GovernedExecutor pool) throws InterruptedException {
        assertThat(pool.awaitIdle(PATIENCE)).as("%s goes idle", pool.snapshot()).isTrue();
        return addsUp(pool);
    }

    protected static void until(Callable<Boolean> condition) {
        Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .atMost(PATIENCE)
                .until(condition);
    }

    protected static <T> T result(Future<T> future) throws Exception {
        return future.get(30, TimeUnit.SECONDS);
    }

    protected static Throwable failureOf(Future<?> future) {
        Throwable thrown = catchThrowable(() -> result(future));
        assertThat(thrown).isInstanceOf(ExecutionException.class);
        return thrown.getCause();
    }

    protected static Refusal refused(Reason reason, ThrowingCallable submission) {
        return refusal(reason, catchThrowable(submission));
    }

    protected static Refusal lost(Reason reason, Future<?> future) {
        return refusal(reason, failureOf(future));
    }

    private static Refusal refusal(Reason reason, Throwable thrown) {
        assertThat(thrown).isInstanceOf(RejectedExecutionException.class).isInstanceOf(Refusal.class);
        assertThat(((Refusal) thrown).reason()).isEqualTo(reason);
        return (Refusal) thrown;
    }

    /** Starts the action on a thread of its own. */
    protected static Background background(Runnable action) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            try {
                action.run();
                done.complete(null);
            } catch (Throwable thrown) {
                done.completeExceptionally(thrown);
            }
        });
        thread.setDaemon(true);
        thread.start();
        return new Background(thread, done);
    }

    /** An action on a thread of its own. */
    protected record Background(Thread thread, CompletableFuture<Void> done) {
        public Background parked() {
            until(() -> thread.getState() == Thread.State.TIMED_WAITING);
            return this;
        }
    }

    protected static long heapInUse() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
