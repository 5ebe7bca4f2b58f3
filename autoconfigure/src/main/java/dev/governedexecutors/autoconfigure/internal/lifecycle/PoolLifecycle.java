package dev.governedexecutors.autoconfigure.internal.lifecycle;

import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.autoconfigure.internal.pools.BeanPools;
import dev.governedexecutors.autoconfigure.internal.pools.PoolRegistry;
import dev.governedexecutors.spi.HostedPool;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.Lifecycle;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.Ordered;

/**
 * Drains the pools after all that submits to them has stopped, and before the lifecycle beans that tasks use, such as
 * connection factories. The pools stay open: {@link PoolDestroyer} ends them.
 */
public final class PoolLifecycle implements SmartLifecycle, ApplicationListener<ContextClosedEvent>, Ordered {
    /** Below the web server, listener containers, and Spring's own executors and schedulers; those stop first. */
    public static final int PHASE = Integer.MAX_VALUE / 2 - 1024;

    private final PoolRegistry registry;
    private final BeanPools beanPools;
    private final ConfigurableListableBeanFactory beans;
    private final ApplicationContext context;
    private final Drain closingDrain;
    private volatile Map<HostedPool, Long> startedAt = Map.of();
    private volatile boolean running;
    private volatile boolean closing;

    PoolLifecycle(
            PoolRegistry registry, BeanPools beanPools, ConfigurableApplicationContext context, Drain closingDrain) {
        this.registry = registry;
        this.beanPools = beanPools;
        this.beans = context.getBeanFactory();
        this.context = context;
        this.closingDrain = closingDrain;
    }

    @Override
    public void start() {
        startedAt = registry.hostedPools().stream().collect(Collectors.toMap(pool -> pool, HostedPool::now));
        running = true;
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        // A child context's events arrive here too.
        if (context.equals(event.getApplicationContext())) {
            closing = true;
            SchedulePause.schedulersOf(registry).forEach(GovernedScheduler::windDown);
        }
    }

    /**
     * A bean of a lower phase may have a loop on a pool, which ends only when that bean is told to stop. So this wait
     * leaves out the tasks that have run since before the pools' own start, and is brief for a pool that such a bean
     * injects. Whatever it leaves out is waited for before the beans are destroyed.
     */
    @Override
    public void stop() {
        running = false;
        Set<HostedPool> injected = poolsOfRunningBeans();
        (closing ? closingDrain : new Drain(registry, false))
                .awaitQuiet(pool -> new Drain.Window(
                        startedAt.getOrDefault(pool, -1L),
                        injected.contains(pool) ? pool.now() : Long.MAX_VALUE,
                        injected.contains(pool)));
    }

    private Set<HostedPool> poolsOfRunningBeans() {
        Queue<String> unread = new ArrayDeque<>();
        for (String name : beans.getBeanNamesForType(Lifecycle.class, false, false)) {
            if (beans.getSingleton(name) instanceof Lifecycle bean && bean.isRunning()) {
                unread.add(name);
            }
        }
        Set<String> seen = new HashSet<>(unread);
        Set<HostedPool> pools = new HashSet<>();
        for (String name; (name = unread.poll()) != null; ) {
            Object bean = beans.getSingleton(name);
            HostedPool pool = bean == null ? null : beanPools.poolOf(bean, name);
            if (pool != null) {
                pools.add(pool);
            }
            Stream.of(beans.getDependenciesForBean(name)).filter(seen::add).forEach(unread::add);
        }
        return pools;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public boolean isPauseable() {
        return false;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    /** Among the listeners for the close, so that no periodic run starts while the others are told. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
