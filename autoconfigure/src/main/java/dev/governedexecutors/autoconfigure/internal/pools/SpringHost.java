package dev.governedexecutors.autoconfigure.internal.pools;

import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.Refusal;
import dev.governedexecutors.autoconfigure.TaskRejectedByPoolException;
import dev.governedexecutors.autoconfigure.internal.connections.ConnectionBudget;
import dev.governedexecutors.spi.Acceptance;
import dev.governedexecutors.spi.Parking;
import dev.governedexecutors.spi.PoolHost;
import dev.governedexecutors.spi.Terms;
import dev.governedexecutors.spi.ThreadContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.SchedulingAwareRunnable;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/**
 * What a pool knows of the Spring application around it.
 *
 * @param declaration null for a pool that is made in code
 */
record SpringHost(
        String pool,
        @Nullable ClassLoader classLoader,
        @Nullable ThreadContext context,
        Decorators decorators,
        boolean runsInline,
        ParkedThreads parked,
        List<String> applicationPackages,
        @Nullable Declaration declaration)
        implements PoolHost {
    private static final boolean TRANSACTIONS =
            optional("org.springframework.transaction.support.TransactionSynchronizationManager") != null;
    private static final boolean REACTOR = optional("reactor.core.scheduler.Schedulers") != null;
    private static final @Nullable Class<?> NETTY_THREAD = optional("io.netty.util.concurrent.FastThreadLocalThread");

    /** What only a declared pool has. */
    record Declaration(ConnectionBudget budget, @Nullable String deadlineHeader, Requests requests) {}

    /** Which requests the pool limits. */
    enum Requests {
        NONE,
        SERVLET,
        REACTIVE
    }

    private static @Nullable Class<?> optional(String name) {
        ClassLoader loader = SpringHost.class.getClassLoader();
        return ClassUtils.isPresent(name, loader) ? ClassUtils.resolveClassName(name, loader) : null;
    }

    @Override
    public @Nullable UnaryOperator<Runnable> decorator() {
        return decorators.composite();
    }

    @Override
    public @Nullable Terms termsFor(Object task) {
        SubmissionScope scope = SubmissionScope.current();
        String header = declaration == null ? null : declaration.deadlineHeader();
        Duration left = header == null ? null : RequestDeadlines.timeLeft(header);
        if (scope == null) {
            Acceptance acceptance = isFromOwnRequest() ? Acceptance.IMMEDIATE : acceptanceOf(task);
            return acceptance == Acceptance.ORDINARY && left == null ? null : new Terms(acceptance, left, null);
        }
        Consumer<String> reached = scope.reached();
        if (reached != null) {
            reached.accept(pool);
        }
        boolean immediate = scope.acceptance() == Acceptance.ORDINARY && isFromOwnRequest();
        return new Terms(immediate ? Acceptance.IMMEDIATE : scope.acceptance(), left, scope.watcher());
    }

    /** A request that waited for a queued task of its own pool could deadlock. On WebFlux any thread may be working for one. */
    private boolean isFromOwnRequest() {
        Requests requests = declaration == null ? Requests.NONE : declaration.requests();
        ServingThread serving = requests == Requests.SERVLET ? ServingThread.current() : null;
        return requests == Requests.REACTIVE || (serving != null && serving.holdsSlotIn(pool));
    }

    @Override
    public Parking beginParking() {
        return parked.begin(pool);
    }

    @Override
    public void endParking() {
        parked.end(pool);
    }

    private static Acceptance acceptanceOf(Object task) {
        if (task instanceof SchedulingAwareRunnable aware && aware.isLongLived()) {
            return Acceptance.LONG_LIVED;
        }
        // Reactor's tasks are all Disposable. It would never learn that one was dropped, and its subscriber would hang.
        return REACTOR && task instanceof Disposable ? Acceptance.UNDROPPABLE : Acceptance.ORDINARY;
    }

    /** Under open-in-view a request has a session bound to its thread. A task that shared it would commit its changes. */
    @Override
    public void runOnCaller(Runnable task) {
        Map<Object, Object> resources = TRANSACTIONS && !inTransaction()
                ? new HashMap<>(TransactionSynchronizationManager.getResourceMap())
                : Map.of();
        SubmissionScope scope = SubmissionScope.swap(null);
        for (Object key : resources.keySet()) {
            TransactionSynchronizationManager.unbindResourceIfPossible(key);
        }
        try {
            task.run();
        } finally {
            SubmissionScope.swap(scope);
            for (Map.Entry<Object, Object> resource : resources.entrySet()) {
                TransactionSynchronizationManager.unbindResourceIfPossible(resource.getKey());
                TransactionSynchronizationManager.bindResource(resource.getKey(), resource.getValue());
            }
        }
    }

    /** Error trackers install this handler, and hear through it of the tasks on Spring's own executors. */
    @Override
    public void taskThrew(Throwable thrown) {
        Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
        if (handler != null) {
            handler.uncaughtException(Thread.currentThread(), thrown);
        }
    }

    @Override
    public boolean ownsPool() {
        return declaration != null;
    }

    @Override
    public boolean onEventLoop() {
        return (REACTOR && Schedulers.isInNonBlockingThread())
                || (NETTY_THREAD != null && NETTY_THREAD.isInstance(Thread.currentThread()));
    }

    /** A scope such as {@code SUPPORTS} has no transaction, but shares its session and connection all the same. */
    @Override
    public boolean inTransaction() {
        return TRANSACTIONS
                && (TransactionSynchronizationManager.isActualTransactionActive()
                        || TransactionSynchronizationManager.isSynchronizationActive());
    }

    @Override
    public void reconfigure(PoolSettings settings, Runnable apply) {
        if (declaration == null) {
            apply.run();
        } else {
            declaration.budget().change(settings, apply);
        }
    }

    @Override
    public RejectedExecutionException exceptionFor(Refusal refusal) {
        return new TaskRejectedByPoolException(refusal);
    }
}
