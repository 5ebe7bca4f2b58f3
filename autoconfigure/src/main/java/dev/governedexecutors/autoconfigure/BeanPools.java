package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.autoconfigure.ungoverned.Wrappers;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.MergedBeanDefinitionPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;

/** Governs the pools that the application defines as beans, and ends them within a time limit. */
final class BeanPools
        implements MergedBeanDefinitionPostProcessor, DestructionAwareBeanPostProcessor, SmartInitializingSingleton {
    private final GovernedExecutors executors;
    private final ConfigurableListableBeanFactory beans;
    private final Map<String, RootBeanDefinition> definitions = new ConcurrentHashMap<>();
    private final Set<String> endedHere = ConcurrentHashMap.newKeySet();

    BeanPools(GovernedExecutors executors, ConfigurableListableBeanFactory beans) {
        this.executors = executors;
        this.beans = beans;
    }

    @Override
    public void postProcessMergedBeanDefinition(RootBeanDefinition definition, Class<?> type, String name) {
        if (ExecutorService.class.isAssignableFrom(type)) {
            definitions.put(name, definition);
        }
    }

    /** Sees the bean before other post-processors wrap it. */
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        RootBeanDefinition definition = definitions.remove(name);
        if (adopt(bean) && definition != null && wouldClose(definition)) {
            // close() has no time limit, so one task that ignores interrupts would hold up the context for ever.
            definition.setDestroyMethodName("");
            endedHere.add(name);
        }
        return bean;
    }

    /** The only call for what a {@code FactoryBean} makes. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        adopt(bean);
        return bean;
    }

    /** For singletons that were registered ready-made, or created before this post-processor. */
    @Override
    public void afterSingletonsInstantiated() {
        for (String name : beans.getBeanNamesForType(Executor.class, false, false)) {
            Object bean = beans.getSingleton(name);
            if (bean != null && !standsIn(bean)) {
                adopt(bean);
            }
        }
    }

    /** Every declared pool has started by now, unless a test has put another bean in its place. */
    private boolean standsIn(Object bean) {
        GovernedExecutor pool = builtInCode(bean);
        return pool != null && executors.fillVacancy(pool);
    }

    private static @Nullable GovernedExecutor builtInCode(Object bean) {
        GovernedExecutor pool = bean instanceof Executor ? Wrappers.poolBehind(bean) : null;
        return pool instanceof GovernedTaskExecutor ? null : pool;
    }

    private boolean adopt(Object bean) {
        GovernedExecutor pool = builtInCode(bean);
        if (pool == null) {
            return false;
        }
        try {
            executors.register(pool);
        } catch (RuntimeException refused) {
            // Spring does not destroy a bean that it failed to create.
            pool.shutdownNow();
            throw refused;
        }
        return true;
    }

    private static boolean wouldClose(RootBeanDefinition definition) {
        String[] methods = definition.getDestroyMethodNames();
        return methods == null
                || (methods.length == 1
                        && Set.of(AbstractBeanDefinition.INFER_METHOD, "close").contains(methods[0]));
    }

    @Override
    public boolean requiresDestruction(Object bean) {
        return bean instanceof ExecutorService;
    }

    @Override
    public void postProcessBeforeDestruction(Object bean, String name) {
        GovernedExecutor pool = endedHere.contains(name) ? Wrappers.poolBehind(bean) : null;
        if (pool == null) {
            return;
        }
        if (pool.snapshot().state() == PoolSnapshot.State.SUSPENDED) {
            // The drain has given its tasks their time.
            pool.shutdownNow();
        } else {
            pool.shutdown(pool.settings().shutdownTimeout());
        }
    }
}
