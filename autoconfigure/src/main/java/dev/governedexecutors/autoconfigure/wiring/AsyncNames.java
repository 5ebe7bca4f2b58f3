package dev.governedexecutors.autoconfigure.wiring;

import dev.governedexecutors.PoolView;
import dev.governedexecutors.autoconfigure.Routed;
import dev.governedexecutors.autoconfigure.routing.MethodRoute;
import dev.governedexecutors.autoconfigure.settings.Declarations;
import dev.governedexecutors.autoconfigure.settings.PoolNames;
import dev.governedexecutors.autoconfigure.settings.SettingFault;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncAnnotationBeanPostProcessor;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.config.TaskManagementConfigUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;
import org.springframework.util.StringValueResolver;

/**
 * Checks each {@code @Async("name")} and each {@link Routed}, which would otherwise fail only at the first call. It
 * creates no bean.
 */
final class AsyncNames {
    private static final Logger log = LoggerFactory.getLogger(AsyncNames.class);
    private static final int MOST_NAMES_SHOWN = 20;

    private final ConfigurableListableBeanFactory beans;
    private final StringValueResolver resolver;
    private final Set<String> poolNames = new HashSet<>();
    private final Set<String> pools;
    private final boolean hasDefaultPool;
    private final BeanMethods declared;

    private AsyncNames(Declarations declarations, ConfigurableListableBeanFactory beans, StringValueResolver resolver) {
        this.beans = beans;
        this.declared = new BeanMethods(beans);
        this.resolver = resolver;
        this.pools = declarations.pools().keySet();
        this.hasDefaultPool = declarations.defaultPool() != null;
        pools.forEach(pool -> poolNames.addAll(PoolNames.of(pool)));
    }

    /** Passes over expressions, which may refer to beans. */
    static AsyncNames beforeBeansExist(
            Declarations declarations, ConfigurableListableBeanFactory beans, Environment environment) {
        return new AsyncNames(
                declarations,
                beans,
                name -> name.contains("#{") ? null : environment.resolveRequiredPlaceholders(name));
    }

    static AsyncNames onceBeansExist(Declarations declarations, ConfigurableListableBeanFactory beans) {
        return new AsyncNames(declarations, beans, new EmbeddedValueResolver(beans));
    }

    boolean asyncIsEnabled() {
        return beans.containsBean(TaskManagementConfigUtils.ASYNC_EXECUTION_ASPECT_BEAN_NAME)
                || beans.getBeanNamesForType(AsyncAnnotationBeanPostProcessor.class, true, false).length > 0;
    }

    List<SettingFault> faults() {
        List<SettingFault> faults = new ArrayList<>();

        if (asyncIsEnabled()) {
            declared.namesByPlace().forEach((place, name) -> check(place, name).ifPresent(faults::add));
        } else if (!pools.isEmpty()) {
            declared.namesByPlace().entrySet().stream()
                    .filter(use -> poolNames.contains(use.getValue()))
                    .findFirst()
                    .ifPresent(use -> log.warn(
                            "{} has @Async(\"{}\") but runs on its caller, since no configuration class has @EnableAsync.",
                            use.getKey(),
                            use.getValue()));
        }
        declared.all()
                .filter(MethodRoute::isOn)
                .sorted(Comparator.comparing(Method::toString))
                .forEach(method -> {
                    faults.addAll(new MethodRoute(method, beans).faults());
                    checkRouted(method).ifPresent(faults::add);
                });
        return faults.stream().distinct().toList();
    }

    Stream<Method> methods() {
        return declared.all();
    }

    /** The {@code @Async} methods by the name of the bean that runs them, where that can be told. */
    Map<String, List<Method>> methodsByExecutor() {
        Map<String, List<Method>> methods = new TreeMap<>();
        Map<String, Optional<String>> executors = new HashMap<>();
        if (asyncIsEnabled()) {
            declared.all()
                    .filter(method -> BeanMethods.canBeIntercepted(method) && MethodRoute.asyncOf(method) != null)
                    .sorted(Comparator.comparing(Method::toString))
                    .forEach(method -> executors
                            .computeIfAbsent(
                                    Objects.requireNonNull(MethodRoute.asyncOf(method))
                                            .value(),
                                    this::executorFor)
                            .ifPresent(bean -> methods.computeIfAbsent(bean, unused -> new ArrayList<>())
                                    .add(method)));
        }
        return methods;
    }

    private Optional<String> executorFor(String written) {
        if (!written.isEmpty() && check("", written).isPresent()) {
            return Optional.empty();
        }
        String name = resolver.resolveStringValue(written);
        if (!StringUtils.hasLength(name)) {
            return plainExecutor();
        } else if (beans.containsBean(name)) {
            // Of an alias, the first of the other names is the bean's own.
            String[] others = beans.getAliases(name);
            return Optional.of(beans.containsBeanDefinition(name) || others.length == 0 ? name : others[0]);
        }
        return Arrays.stream(beans.getBeanNamesForType(Executor.class, true, false))
                .filter(bean -> BeanFactoryAnnotationUtils.isQualifierMatch(name::equals, bean, beans))
                .findFirst();
    }

    private Optional<String> plainExecutor() {
        if (!hasDefaultPool && configurerChoosesExecutor()) {
            return Optional.empty();
        } else if (beans.containsBean(PoolNames.APPLICATION_EXECUTOR)) {
            return Optional.of(PoolNames.APPLICATION_EXECUTOR);
        }
        return beans.containsBean(PoolNames.ASYNC_FALLBACK) ? executorFor(PoolNames.ASYNC_FALLBACK) : Optional.empty();
    }

    /** Judged by its class, since asking a configurer often makes an executor. */
    private boolean configurerChoosesExecutor() {
        return Arrays.stream(beans.getBeanNamesForType(AsyncConfigurer.class, true, false))
                .anyMatch(this::choosesExecutor);
    }

    private boolean choosesExecutor(String configurer) {
        Class<?> type = typeAsMade(configurer);
        Method method = type == null ? null : ReflectionUtils.findMethod(type, "getAsyncExecutor");
        return method != null && !method.getDeclaringClass().getName().startsWith("org.springframework.");
    }

    /** Boot 4 replaces the application's configurer with a wrapper, whose class says nothing about it. */
    private @Nullable Class<?> typeAsMade(String bean) {
        if (beans.containsSingleton(bean)
                && beans.containsBeanDefinition(bean)
                && !beans.isFactoryBean(bean)
                && beans.getMergedBeanDefinition(bean) instanceof RootBeanDefinition definition) {
            return definition.getTargetType();
        }
        return beans.getType(bean, false);
    }

    private Optional<SettingFault> checkRouted(Method method) {
        Async async = MethodRoute.asyncOf(method);
        if (async == null) {
            return Optional.of(MethodRoute.fault(method, "is on a method that is not @Async", "Add @Async."));
        }
        if (!BeanMethods.canBeIntercepted(method)) {
            return Optional.of(MethodRoute.fault(
                    method, "is on a private or static method, which no proxy sees", "Remove that modifier."));
        }
        if (beans.getBeanNamesForType(AsyncAnnotationBeanPostProcessor.class, true, false).length == 0) {
            return Optional.of(MethodRoute.fault(
                    method, "has no effect without @EnableAsync in proxy mode", "Add it to a configuration class."));
        }
        if (!async.value().isEmpty() && check("", async.value()).isPresent()) {
            // The name's own fault says it all.
            return Optional.empty();
        }
        String name = resolver.resolveStringValue(async.value());
        boolean governed = name == null || (name.isEmpty() ? hasDefaultPool : mayBePool(name));
        return governed ? Optional.empty() : Optional.of(MethodRoute.notOnAPool(method));
    }

    private boolean mayBePool(String name) {
        return poolNames.contains(name)
                || mayBe(PoolView.class, name)
                || Arrays.stream(
                                BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, PoolView.class, true, false))
                        .anyMatch(bean -> BeanFactoryAnnotationUtils.isQualifierMatch(name::equals, bean, beans));
    }

    private Optional<SettingFault> check(String place, String written) {
        String subject = "@Async(\"" + written + "\")";
        String name;
        try {
            name = resolver.resolveStringValue(written);
        } catch (IllegalArgumentException | BeansException e) {
            return Optional.of(new SettingFault(
                    subject, place, "cannot be resolved: " + e.getMessage(), "Set the property, or correct the name."));
        }
        if (!StringUtils.hasLength(name) || poolNames.contains(name)) {
            return Optional.empty();
        }
        String[] executors = BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, Executor.class, true, false);
        if (mayBe(Executor.class, name)
                || Arrays.stream(executors)
                        .anyMatch(bean -> BeanFactoryAnnotationUtils.isQualifierMatch(name::equals, bean, beans))) {
            return Optional.empty();
        }
        Set<String> known = new LinkedHashSet<>(new TreeSet<>(pools));
        known.addAll(List.of(executors));
        known.removeIf(bean -> beans.containsBean(bean) && beans.getType(bean, false) == NoDefaultExecutor.class);
        String choice = known.isEmpty() || known.size() > MOST_NAMES_SHOWN
                ? "Correct the name"
                : "Use one of " + String.join(", ", known);
        return Optional.of(new SettingFault(
                subject,
                place,
                "names '" + name + "', which is neither a pool nor an Executor bean",
                choice + ", or declare the pool under executors.pools."));
    }

    /** The declared type of a bean that does not exist yet may say less than the bean will. */
    private boolean mayBe(Class<?> wanted, String name) {
        if (!beans.containsBean(name)) {
            return false;
        }
        Class<?> type = beans.getType(name, false);
        return type == null
                || wanted.isAssignableFrom(type)
                || (!beans.containsSingleton(name) && (type.isInterface() || type == Object.class));
    }
}
