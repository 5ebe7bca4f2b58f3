package dev.governedexecutors.autoconfigure.internal.wiring;

import dev.governedexecutors.autoconfigure.internal.settings.BeanDescription;
import dev.governedexecutors.autoconfigure.internal.settings.PoolNames;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.util.ClassUtils;

/** What sends work to the executor and the scheduler that Boot defines unasked. */
record BootDefaults(
        ConfigurableListableBeanFactory beans,
        AsyncCheck async,
        ScheduledCheck scheduled,
        List<Method> deferringHandlers) {

    private static final String POLLER = "org.springframework.integration.endpoint.AbstractPollingEndpoint";

    static boolean include(String bean, ConfigurableListableBeanFactory beans) {
        return (bean.equals(PoolNames.APPLICATION_EXECUTOR) || bean.equals(PoolNames.SCHEDULER))
                && definedBy(bean, beans).startsWith("org.springframework.boot.");
    }

    /** Spring Integration defines this bean whenever it is enabled. */
    static boolean hasIntegration(ConfigurableListableBeanFactory beans) {
        return beans.containsBeanDefinition("DefaultConfiguringBeanFactoryPostProcessor");
    }

    /** What uses that bean and how to move it to a pool, or nothing if it stands idle. */
    Optional<String> useOf(String bean) {
        boolean executor = bean.equals(PoolNames.APPLICATION_EXECUTOR);
        return Stream.of(
                        async.methodsOn(beans.getSingleton(bean)).map(ClassUtils::getQualifiedMethodName),
                        executor
                                ? deferringHandlers.stream().map(ClassUtils::getQualifiedMethodName)
                                : scheduled.tasksOn(bean),
                        executor ? Stream.<String>empty() : pollers(),
                        // Boot's own beans take it whether or not they will have work for it.
                        Stream.of(beans.getDependentBeans(bean))
                                .filter(user -> !definedBy(user, beans).startsWith("org.springframework."))
                                .map(user -> BeanDescription.of(user, beans)))
                .flatMap(users -> users)
                .findFirst()
                .map(user -> "It is Boot's default, and " + user + " uses it. Name a pool in executors."
                        + (executor ? "default-pool" : "default-scheduler") + " to take over its work.");
    }

    private Stream<String> pollers() {
        ClassLoader loader = beans.getBeanClassLoader();
        return ClassUtils.isPresent(POLLER, loader)
                ? Stream.of(beans.getBeanNamesForType(ClassUtils.resolveClassName(POLLER, loader), true, false))
                        .map(name -> "Spring Integration's poller '" + name + "'")
                : Stream.empty();
    }

    /** The class that holds the bean's factory method, or else the bean's own. */
    private static String definedBy(String bean, ConfigurableListableBeanFactory beans) {
        Class<?> type = beans.containsBean(bean) ? beans.getType(bean, false) : null;
        if (beans.containsBeanDefinition(bean)
                && beans.getMergedBeanDefinition(bean) instanceof RootBeanDefinition definition) {
            Method factory = definition.getResolvedFactoryMethod();
            type = factory != null ? factory.getDeclaringClass() : type;
        }
        return type == null ? "" : type.getName();
    }
}
