package dev.governedexecutors.autoconfigure.internal.lifecycle;

import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.autoconfigure.internal.pools.BeanPools;
import dev.governedexecutors.autoconfigure.internal.pools.PoolRegistry;
import dev.governedexecutors.spi.HostedPool;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanCreationNotAllowedException;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;

/**
 * Waits for the pools before each bean is destroyed, so that a task from one bean's {@code @PreDestroy} runs before the
 * beans that it uses are gone. A post-processor is itself destroyed after the ordinary beans, and then it ends the pools.
 */
final class PoolDestroyer implements DestructionAwareBeanPostProcessor, DisposableBean {
    private static final Logger log = LoggerFactory.getLogger(PoolDestroyer.class);

    private final PoolRegistry registry;
    private final BeanPools beanPools;
    private final DefaultListableBeanFactory beans;
    private final Drain drain;
    private final Set<Class<?>> scoped = ConcurrentHashMap.newKeySet();
    private volatile boolean closing;

    PoolDestroyer(PoolRegistry registry, BeanPools beanPools, DefaultListableBeanFactory beans, Drain drain) {
        this.registry = registry;
        this.beanPools = beanPools;
        this.beans = beans;
        this.drain = drain;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (beans.containsBeanDefinition(name)
                && !beans.getMergedBeanDefinition(name).isSingleton()) {
            scoped.add(bean.getClass());
        }
        return bean;
    }

    /** A scope would have to store a callback for each of its beans, in an HTTP session for example. */
    @Override
    public boolean requiresDestruction(Object bean) {
        return bean instanceof Executor || !scoped.contains(bean.getClass());
    }

    @Override
    public void postProcessBeforeDestruction(Object bean, String name) {
        HostedPool pool = beanPools.poolOf(bean, name);
        if (!beans.containsSingleton(name) || !contextIsClosing()) {
            if (pool != null && beanPools.replacesCloseOf(name)) {
                pool.shutdown(pool.settings().shutdownTimeout());
            }
        } else if (pool == null) {
            awaitQuiet();
        } else if (registry.owns(pool)) {
            // The beans that inject the pool are gone, so whatever loops they have left will end in no other way.
            synchronized (drain) {
                drain.awaitEndOf(pool, pool.interruptLongLived());
            }
        }
    }

    private void awaitQuiet() {
        synchronized (drain) {
            drain.awaitQuiet(pool -> Drain.Window.ALL);
        }
    }

    /**
     * A context that fails to start publishes no event, and a healthy one may destroy a single bean. What tells them apart
     * is that a factory which is destroying all its singletons refuses to create one.
     */
    private boolean contextIsClosing() {
        try {
            if (!closing) {
                beans.getSingleton(PoolDestroyer.class.getName() + "#probe", () -> {
                    throw new CancellationException();
                });
            }
        } catch (BeanCreationNotAllowedException refused) {
            closing = true;
        } catch (CancellationException allowed) {
            return false;
        }
        return closing;
    }

    @Override
    public void destroy() {
        awaitQuiet();
        List<HostedPool> pools = registry.seal();
        for (HostedPool pool : pools) {
            int neverStarted = pool.terminate();
            if (neverStarted > 0 && !(pool instanceof GovernedScheduler)) {
                log.error("Pool '{}' has stopped, and {} queued tasks never started.", pool.name(), neverStarted);
            }
        }
        for (HostedPool pool : pools) {
            // A task that still runs has had its time. Idle threads are worth the moment that they take to end.
            if (pool.snapshot().active() == 0) {
                pool.shutdown(Drain.GRACE);
            }
        }
    }
}
