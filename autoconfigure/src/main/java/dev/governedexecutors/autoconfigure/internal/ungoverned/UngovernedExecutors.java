package dev.governedexecutors.autoconfigure.internal.ungoverned;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.internal.pools.BeanPools;
import dev.governedexecutors.autoconfigure.internal.pools.ExecutorUnwrapper;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.scheduling.TaskScheduler;

/** The executor beans that are not governed pools. Looking at them creates no lazy bean. */
public final class UngovernedExecutors {
    private final ConfigurableListableBeanFactory beans;
    private final BeanPools beanPools;
    private final Class<?> placeholder;
    private final Set<String> unused = ConcurrentHashMap.newKeySet();

    /** @param placeholder the type of a bean that is an executor in name only */
    public UngovernedExecutors(ConfigurableListableBeanFactory beans, BeanPools beanPools, Class<?> placeholder) {
        this.beans = beans;
        this.beanPools = beanPools;
        this.placeholder = placeholder;
    }

    /** Each one's type, size, bound, policy, load and findings as plain values, in order of bean name. */
    public Map<String, Map<String, Object>> report() {
        Map<String, Map<String, Object>> report = new LinkedHashMap<>();
        readAll().forEach((name, inspector) -> report.put(name, inspector.fields(unused.contains(name))));
        return report;
    }

    /** Notes one of Boot's defaults that start-up found no use of. It has no findings until it has started a thread. */
    public void markUnused(String name) {
        unused.add(name);
    }

    /** For each one, its findings' messages by code. */
    public Map<String, Map<String, String>> findings() {
        Map<String, Map<String, String>> findings = new LinkedHashMap<>();
        readAll().forEach((name, inspector) -> findings.put(name, inspector.findings()));
        return findings;
    }

    /** The findings' messages by code, for a bean that the context is still creating. */
    public static Map<String, String> findingsOf(Object bean) {
        return ExecutorInspector.of(bean).findings();
    }

    private Map<String, ExecutorInspector> readAll() {
        Set<String> names = new LinkedHashSet<>();
        for (Class<?> type : List.of(Executor.class, TaskScheduler.class)) {
            names.addAll(List.of(beans.getBeanNamesForType(type, true, false)));
        }
        Map<String, ExecutorInspector> inspectors = new TreeMap<>();
        for (String name : names) {
            ExecutorInspector inspector = ScopedProxyUtils.isScopedTarget(name) ? null : read(name);
            if (inspector != null) {
                inspectors.put(name, inspector);
            }
        }
        return inspectors;
    }

    private @Nullable ExecutorInspector read(String name) {
        Object bean = existing(name);
        Class<?> type = bean != null ? ExecutorUnwrapper.unwrap(bean).getClass() : beans.getType(name, false);
        if (type == null
                || type == placeholder
                || GovernedExecutor.class.isAssignableFrom(type)
                || (bean != null && beanPools.poolOf(bean, name) != null)) {
            return null;
        }
        return bean != null ? ExecutorInspector.of(bean) : ExecutorInspector.ofType(type);
    }

    private @Nullable Object existing(String name) {
        Object bean = beans.containsSingleton(name) ? beans.getSingleton(name) : null;
        if (bean instanceof FactoryBean<?> factory) {
            // Spring's factories of executors make theirs as they start. Another's may be waiting to be asked.
            boolean made = factory.isSingleton() && factory.getClass().getName().startsWith("org.springframework.");
            return made ? beans.getBean(name) : null;
        }
        return bean;
    }
}
