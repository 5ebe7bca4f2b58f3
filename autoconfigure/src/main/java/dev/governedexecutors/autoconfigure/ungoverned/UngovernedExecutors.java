package dev.governedexecutors.autoconfigure.ungoverned;

import dev.governedexecutors.GovernedExecutor;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.scheduling.TaskScheduler;

/** The executor beans that are not governed pools. Looking at them creates no lazy bean. */
public final class UngovernedExecutors {
    private final ConfigurableListableBeanFactory beans;
    private final Class<?> placeholder;

    /** @param placeholder the type of a bean that is an executor in name only */
    public UngovernedExecutors(ConfigurableListableBeanFactory beans, Class<?> placeholder) {
        this.beans = beans;
        this.placeholder = placeholder;
    }

    /** Each one's type, size, bound, policy, load and findings as plain values, in order of bean name. */
    public Map<String, Map<String, Object>> report() {
        Map<String, Map<String, Object>> report = new LinkedHashMap<>();
        readAll().forEach((name, reading) -> report.put(name, reading.fields()));
        return report;
    }

    /** For each one, its findings' messages by code. */
    public Map<String, Map<String, String>> findings() {
        Map<String, Map<String, String>> findings = new LinkedHashMap<>();
        readAll().forEach((name, reading) -> findings.put(name, reading.findings()));
        return findings;
    }

    /** The findings' messages by code, for a bean that the context is still creating. */
    public static Map<String, String> findingsOf(Object bean) {
        return Reading.of(bean).findings();
    }

    private Map<String, Reading> readAll() {
        Set<String> names = new LinkedHashSet<>();
        for (Class<?> type : List.of(Executor.class, TaskScheduler.class)) {
            names.addAll(List.of(beans.getBeanNamesForType(type, true, false)));
        }
        Map<String, Reading> readings = new TreeMap<>();
        for (String name : names) {
            Reading reading = ScopedProxyUtils.isScopedTarget(name) ? null : read(name);
            if (reading != null) {
                readings.put(name, reading);
            }
        }
        return readings;
    }

    private @Nullable Reading read(String name) {
        Object bean = existing(name);
        Class<?> type = bean != null ? Wrappers.unwrap(bean).getClass() : beans.getType(name, false);
        if (type == null || type == placeholder || GovernedExecutor.class.isAssignableFrom(type)) {
            return null;
        }
        return bean != null ? Reading.of(bean) : Reading.ofType(type);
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
