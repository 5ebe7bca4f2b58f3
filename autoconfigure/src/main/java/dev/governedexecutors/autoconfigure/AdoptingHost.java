package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolHost;
import dev.governedexecutors.Refusal;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The host of a pool that application code builds: it hears of the pool only when that code calls {@code build()}. */
record AdoptingHost(PoolHost application, Consumer<GovernedExecutor> onBuilt) implements PoolHost {

    @Override
    public void adopt(GovernedExecutor pool) {
        onBuilt.accept(pool);
    }

    @Override
    public @Nullable ClassLoader classLoader() {
        return application.classLoader();
    }

    @Override
    public @Nullable Context context() {
        return application.context();
    }

    @Override
    public @Nullable UnaryOperator<Runnable> decorator() {
        return application.decorator();
    }

    @Override
    public boolean runsInline() {
        return application.runsInline();
    }

    @Override
    public boolean onEventLoop() {
        return application.onEventLoop();
    }

    @Override
    public boolean inTransaction() {
        return application.inTransaction();
    }

    @Override
    public RejectedExecutionException exceptionFor(Refusal refusal) {
        return application.exceptionFor(refusal);
    }
}
