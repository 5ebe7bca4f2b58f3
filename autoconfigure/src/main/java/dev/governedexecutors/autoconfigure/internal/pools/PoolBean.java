package dev.governedexecutors.autoconfigure.internal.pools;

import dev.governedexecutors.spi.HostedPool;

/** The bean of a declared pool. */
public interface PoolBean {
    HostedPool hostedPool();
}
