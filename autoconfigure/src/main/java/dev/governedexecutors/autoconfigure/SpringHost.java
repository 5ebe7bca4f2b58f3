package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.Refusal;
import dev.governedexecutors.autoconfigure.connections.ConnectionBudget;
import dev.governedexecutors.spi.PoolHost;
import dev.governedexecutors.spi.ThreadContext;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;
import reactor.core.scheduler.Schedulers;

/** What a pool knows of the Spring application around it. */
record SpringHost(
        @Nullable ClassLoader classLoader,
        @Nullable ThreadContext context,
        @Nullable UnaryOperator<Runnable> decorator,
        boolean runsInline,
        @Nullable ConnectionBudget budget)
        implements PoolHost {

    private static final boolean TRANSACTIONS =
            optional("org.springframework.transaction.support.TransactionSynchronizationManager") != null;
    private static final boolean REACTOR = optional("reactor.core.scheduler.Schedulers") != null;
    private static final @Nullable Class<?> NETTY_THREAD = optional("io.netty.util.concurrent.FastThreadLocalThread");

    /** For a pool that is not declared, and so has no {@code limited-by}. */
    SpringHost(
            @Nullable ClassLoader classLoader,
            @Nullable ThreadContext context,
            @Nullable UnaryOperator<Runnable> decorator,
            boolean runsInline) {
        this(classLoader, context, decorator, runsInline, null);
    }

    private static @Nullable Class<?> optional(String name) {
        ClassLoader loader = SpringHost.class.getClassLoader();
        return ClassUtils.isPresent(name, loader) ? ClassUtils.resolveClassName(name, loader) : null;
    }

    @Override
    public boolean onEventLoop() {
        return (REACTOR && Schedulers.isInNonBlockingThread())
                || (NETTY_THREAD != null && NETTY_THREAD.isInstance(Thread.currentThread()));
    }

    @Override
    public boolean inTransaction() {
        return TRANSACTIONS && TransactionSynchronizationManager.isActualTransactionActive();
    }

    @Override
    public void reconfigure(PoolSettings settings, Runnable apply) {
        if (budget == null) {
            apply.run();
        } else {
            budget.change(settings, apply);
        }
    }

    @Override
    public RejectedExecutionException exceptionFor(Refusal refusal) {
        return new TaskRejectedByPoolException(refusal);
    }
}
