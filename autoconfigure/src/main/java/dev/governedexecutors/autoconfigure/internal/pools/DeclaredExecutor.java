package dev.governedexecutors.autoconfigure.internal.pools;

import dev.governedexecutors.autoconfigure.GovernedTaskExecutor;
import dev.governedexecutors.spi.HostedPool;

/** The bean of a declared pool that is not scheduled. It is not final, so that a class-based proxy can wrap it. */
public class DeclaredExecutor extends GovernedTaskExecutor implements PoolBean {
    private final HostedPool pool;

    DeclaredExecutor(String name, PoolFactory factory) {
        this(factory.start(name));
    }

    private DeclaredExecutor(HostedPool pool) {
        super(pool);
        this.pool = pool;
    }

    @Override
    public HostedPool hostedPool() {
        return pool;
    }
}
