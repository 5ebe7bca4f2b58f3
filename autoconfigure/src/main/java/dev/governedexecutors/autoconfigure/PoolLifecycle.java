package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.GovernedExecutor;
import java.util.List;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.context.SmartLifecycle;

/** Decides when the pools drain: after all that submits to them has stopped, and before any bean is destroyed. */
final class PoolLifecycle implements SmartLifecycle, DestructionAwareBeanPostProcessor, DisposableBean {
    /** Below the web server, listener containers, and Spring's own executors and schedulers; those stop first. */
    static final int PHASE = Integer.MAX_VALUE / 2 - 1024;

    private enum Stage {
        /** The pools take work, though the context has not started them. */
        STARTING,
        RUNNING,
        STOPPED
    }

    private final GovernedExecutors executors;
    private final ConfigurableListableBeanFactory beans;
    private volatile Stage stage = Stage.STARTING;

    PoolLifecycle(GovernedExecutors executors, ConfigurableListableBeanFactory beans) {
        this.executors = executors;
        this.beans = beans;
    }

    @Override
    public void start() {
        executors.pools().forEach(GovernedExecutor::resume);
        stage = Stage.RUNNING;
    }

    @Override
    public void stop() {
        if (stage != Stage.STOPPED) {
            stage = Stage.STOPPED;
            new Drain(executors::pools).run();
        }
    }

    @Override
    public boolean isRunning() {
        return stage == Stage.RUNNING;
    }

    @Override
    public boolean isPauseable() {
        return false;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    @Override
    public boolean requiresDestruction(Object bean) {
        return stage == Stage.STARTING;
    }

    /** A context that fails to start stops nothing: the first that is heard of it is the end of a singleton. */
    @Override
    public void postProcessBeforeDestruction(Object bean, String beanName) {
        if (stage == Stage.STARTING
                && beans.containsBeanDefinition(beanName)
                && beans.getMergedBeanDefinition(beanName).isSingleton()) {
            stop();
        }
    }

    @Override
    public void destroy() {
        stop();
        List<GovernedExecutor> pools = executors.seal();
        pools.forEach(GovernedExecutor::shutdownNow);
        for (GovernedExecutor pool : pools) {
            // A task that still runs has had its time. Idle threads are worth the moment that they take to end.
            if (pool.snapshot().active() == 0) {
                pool.shutdown(Drain.GRACE);
            }
        }
    }
}
