package dev.governedexecutors;

import dev.governedexecutors.internal.executor.Pools;
import dev.governedexecutors.spi.HostedPool;
import dev.governedexecutors.spi.PoolHost;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds a pool. Get one from {@link GovernedExecutor#builder}. */
public final class PoolBuilder extends SettingsBuilder<PoolBuilder> {
    private @Nullable ThreadFactory threadFactory;
    private PoolHost host = new PoolHost() {};
    private Consumer<GovernedExecutor> onBuilt = pool -> {};

    PoolBuilder(String name) {
        super(name);
    }

    @Override
    PoolBuilder self() {
        return this;
    }

    /** Makes the threads, in place of {@code thread-name-prefix} and {@code daemon}. */
    public PoolBuilder threadFactory(ThreadFactory threadFactory) {
        this.threadFactory = Objects.requireNonNull(threadFactory, "threadFactory");
        return this;
    }

    /** For frameworks: gets the pool once it is built. Throwing shuts the pool down, and the caller of build gets the exception. */
    public PoolBuilder onBuilt(Consumer<GovernedExecutor> listener) {
        this.onBuilt = Objects.requireNonNull(listener, "listener");
        return this;
    }

    /** For frameworks: the application that the pool runs in. */
    public PoolBuilder host(PoolHost host) {
        this.host = Objects.requireNonNull(host, "host");
        return this;
    }

    /**
     * Builds a pool, which takes work at once.
     *
     * @throws InvalidSettingsException with every fault
     */
    public GovernedExecutor build() {
        PoolSettings settings = settings();
        List<InvalidSettingsException.Fault> faults = new ArrayList<>();
        for (Setting setting : List.of(Setting.THREAD_NAME_PREFIX, Setting.DAEMON)) {
            if (threadFactory != null && settings.isSet(setting)) {
                faults.add(new InvalidSettingsException.Fault(
                        setting, "has no effect beside a thread factory", "Remove it, and let the factory decide."));
            }
        }
        if (threadFactory != null && settings.kind() == PoolKind.FORK_JOIN) {
            faults.add(new InvalidSettingsException.Fault(
                    Setting.KIND, "is fork-join, which makes its own threads", "Remove the thread factory."));
        }
        if (!faults.isEmpty()) {
            throw new InvalidSettingsException(settings.name(), faults);
        }
        HostedPool pool = Pools.start(settings, threadFactory, host);
        try {
            onBuilt.accept(pool);
        } catch (Throwable refused) {
            pool.terminate();
            throw refused;
        }
        return pool;
    }

    /**
     * Builds a pool of kind {@code scheduled}.
     *
     * @throws InvalidSettingsException with every fault
     */
    public GovernedScheduler buildScheduler() {
        return (GovernedScheduler) kind(PoolKind.SCHEDULED).build();
    }
}
