package dev.governedexecutors.autoconfigure.internal.pools;

import dev.governedexecutors.spi.HostedPool;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.InstantiationAwareBeanPostProcessor;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.MergedBeanDefinitionPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;

/** Governs the pools that the application defines as beans, and keeps Spring from closing them with no time limit. */
public final class BeanPools
        implements InstantiationAwareBeanPostProcessor, MergedBeanDefinitionPostProcessor, SmartInitializingSingleton {
    private final PoolRegistry registry;
    private final ConfigurableListableBeanFactory beans;
    private final Map<String, RootBeanDefinition> definitions = new ConcurrentHashMap<>();

    /** For each executor bean that is being made, the pool that its thread had built last. */
    private final Map<String, Optional<HostedPool>> builtBefore = new ConcurrentHashMap<>();

    private final Map<String, HostedPool> adapted = new ConcurrentHashMap<>();
    private final Set<String> notClosedBySpring = ConcurrentHashMap.newKeySet();

    BeanPools(PoolRegistry registry, ConfigurableListableBeanFactory beans) {
        this.registry = registry;
        this.beans = beans;
    }

    /** The pool that runs this bean's tasks, if one is known to. */
    public @Nullable HostedPool poolOf(Object bean, String name) {
        HostedPool pool = bean instanceof Executor ? ExecutorUnwrapper.poolBehind(bean) : null;
        return pool != null ? pool : adapted.get(name);
    }

    /** Whether the bean's pool has to be ended in place of the bean's {@code close()}. */
    public boolean replacesCloseOf(String name) {
        return notClosedBySpring.contains(name);
    }

    @Override
    public @Nullable Object postProcessBeforeInstantiation(Class<?> type, String name) {
        if (Executor.class.isAssignableFrom(type)) {
            builtBefore.put(name, Optional.ofNullable(HostedPool.lastBuilt()));
        }
        return null;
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
        Optional<HostedPool> before = builtBefore.remove(name);
        HostedPool built = before == null ? null : HostedPool.lastBuilt();
        // Such an adapter does not say what it wraps, but a pool that was built along with it can be nothing else.
        if (built != null && !Optional.of(built).equals(before) && ExecutorUnwrapper.isOpaqueAdapter(bean)) {
            adapted.put(name, built);
        }
        if (adopt(bean, name) && definition != null && wouldClose(definition)) {
            // close() has no time limit, so one task that ignores interrupts would hold up the context for ever.
            definition.setDestroyMethodName("");
            notClosedBySpring.add(name);
        }
        return bean;
    }

    /** The only call for what a {@code FactoryBean} makes. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        adopt(bean, name);
        return bean;
    }

    /** For singletons that were registered ready-made, or created before this post-processor. */
    @Override
    public void afterSingletonsInstantiated() {
        for (String name : beans.getBeanNamesForType(Executor.class, false, false)) {
            Object bean = beans.getSingleton(name);
            HostedPool pool = bean == null ? null : poolOf(bean, name);
            // Every declared pool has started by now, unless a test has put another bean in its place.
            if (bean != null && pool != null && !registry.addInPlaceOfDeclared(pool)) {
                adopt(bean, name);
            }
        }
    }

    private boolean adopt(Object bean, String name) {
        HostedPool pool = poolOf(bean, name);
        if (pool != null && !(ExecutorUnwrapper.unwrap(bean) instanceof PoolBean)) {
            try {
                registry.register(pool);
            } catch (RuntimeException refused) {
                // Spring does not destroy a bean that it failed to create.
                pool.shutdownNow();
                throw refused;
            }
        }
        return pool != null;
    }

    private static boolean wouldClose(RootBeanDefinition definition) {
        String[] methods = definition.getDestroyMethodNames();
        return methods == null
                || (methods.length == 1
                        && Set.of(AbstractBeanDefinition.INFER_METHOD, "close").contains(methods[0]));
    }
}
