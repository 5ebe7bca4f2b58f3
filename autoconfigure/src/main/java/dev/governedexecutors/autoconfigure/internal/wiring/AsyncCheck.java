package dev.governedexecutors.autoconfigure.internal.wiring;

import dev.governedexecutors.autoconfigure.internal.async.AsyncInterceptor;
import dev.governedexecutors.autoconfigure.internal.async.Listeners;
import dev.governedexecutors.autoconfigure.internal.async.MethodRoute;
import dev.governedexecutors.autoconfigure.internal.governed.GovernedMethods;
import dev.governedexecutors.autoconfigure.internal.pools.BeanMethods;
import dev.governedexecutors.autoconfigure.internal.pools.ExecutorUnwrapper;
import dev.governedexecutors.autoconfigure.internal.settings.BeanDescription;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.settings.PoolNames;
import dev.governedexecutors.autoconfigure.internal.settings.SettingFault;
import dev.governedexecutors.spi.HostedPool;
import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.BeanNotOfRequiredTypeException;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.util.ClassUtils;

/** Has Spring find the executor of each {@code @Async} method at start-up. A wrong one would fail only at the first call. */
final class AsyncCheck {
    private static final Logger log = LoggerFactory.getLogger(AsyncCheck.class);
    private static final int MOST_NAMES_SHOWN = 20;

    private final Declarations declarations;
    private final ConfigurableListableBeanFactory beans;
    private final AsyncInterceptor async;
    private final Map<Method, Executor> executors = new LinkedHashMap<>();
    private final Set<SettingFault> faults = new LinkedHashSet<>();

    AsyncCheck(Declarations declarations, ConfigurableListableBeanFactory beans, AnnotatedMethods annotated) {
        List<Method> methods = annotated.async();
        this.declarations = declarations;
        this.beans = beans;
        this.async = beans.getBean(AsyncInterceptor.class);
        if (async.asyncIsEnabled()) {
            methods.forEach(this::findExecutor);
            executors.keySet().forEach(method -> Listeners.warningFor(method).ifPresent(log::warn));
            checkDefaultPool();
        } else {
            warnOfNoEffect(methods);
        }
        Set<Method> governed = annotated.types().stream()
                .flatMap(type -> GovernedMethods.of(type).stream())
                .collect(Collectors.toSet());
        methods.stream()
                .filter(method -> MethodRoute.isOn(method) && !governed.contains(method))
                .forEach(this::checkRoute);
        executors.forEach(this::checkServesNoRequests);
    }

    Set<SettingFault> faults() {
        return faults;
    }

    Stream<Method> methodsOn(@Nullable Object executor) {
        return executors.keySet().stream().filter(method -> executors.get(method) == executor);
    }

    private void findExecutor(Method method) {
        Async annotation = AsyncInterceptor.asyncOf(method);
        if (annotation == null) {
            return;
        }
        String subject = "@Async(\"" + annotation.value() + "\")";
        String place = AnnotatedElementUtils.hasAnnotation(method, Async.class)
                ? ClassUtils.getQualifiedMethodName(method)
                : method.getDeclaringClass().getName();
        String name;
        try {
            name = async.nameIn(method);
        } catch (IllegalArgumentException | BeansException e) {
            faults.add(new SettingFault(
                    subject, place, "cannot be resolved: " + e.getMessage(), "Set the property, or correct the name."));
            return;
        }
        try {
            executors.put(method, async.executorNamed(name));
        } catch (NoSuchBeanDefinitionException | BeanNotOfRequiredTypeException none) {
            // A test's mock may have only some of a pool's types.
            if (name == null || !beans.containsBean(name) || !(beans.getBean(name) instanceof Executor)) {
                faults.add(new SettingFault(
                        subject,
                        place,
                        "names '" + name + "', which is neither a pool nor an Executor bean",
                        choices() + ", or declare the pool under executors.pools."));
            }
        }
    }

    private void checkServesNoRequests(Method method, Executor executor) {
        HostedPool pool = ExecutorUnwrapper.poolBehind(executor);
        declarations.requests().stream()
                .filter(rule -> pool != null && pool.name().equals(rule.pool()))
                .findFirst()
                .ifPresent(rule -> faults.add(new SettingFault(
                        "@Async",
                        ClassUtils.getQualifiedMethodName(method),
                        "runs on pool '" + rule.pool() + "', which also limits requests (" + rule.origin()
                                + "), so requests could fill it and then wait for this method",
                        "Give the method a pool of its own.")));
    }

    private String choices() {
        Set<String> known =
                new LinkedHashSet<>(new TreeSet<>(declarations.pools().keySet()));
        known.addAll(List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, Executor.class, true, false)));
        known.remove(NoDefaultExecutor.NAME);
        return known.isEmpty() || known.size() > MOST_NAMES_SHOWN
                ? "Correct the name"
                : "Use one of " + String.join(", ", known);
    }

    private void warnOfNoEffect(List<Method> methods) {
        Set<String> poolNames = declarations.pools().keySet().stream()
                .flatMap(pool -> PoolNames.of(pool).stream())
                .collect(Collectors.toSet());
        for (Method method : methods) {
            Async annotation = AsyncInterceptor.asyncOf(method);
            if (annotation != null && poolNames.contains(annotation.value())) {
                log.warn(
                        "{} has @Async(\"{}\") but runs on its caller, since no configuration class has @EnableAsync.",
                        ClassUtils.getQualifiedMethodName(method),
                        annotation.value());
                return;
            }
        }
    }

    private void checkDefaultPool() {
        if (declarations.defaultPool() == null) {
            return;
        }
        Executor chosen = async.executorNamed(null);
        if (chosen == beans.getBean(PoolNames.APPLICATION_EXECUTOR)) {
            return;
        }
        String configurers = describe(Stream.of(beans.getBeanNamesForType(AsyncConfigurer.class, true, false)));
        String bean = describe(Stream.of(beans.getBeanNamesForType(Executor.class, true, false))
                .filter(name -> beans.getSingleton(name) == chosen));
        faults.add(declarations.fault(
                "executors.default-pool",
                "would be overridden by " + (bean.isEmpty() ? "another executor" : bean)
                        + ", through the AsyncConfigurer in " + configurers,
                "Return the pool from its getAsyncExecutor method, or remove default-pool."));
    }

    private String describe(Stream<String> names) {
        return names.map(name -> BeanDescription.of(name, beans)).collect(Collectors.joining(" or "));
    }

    private void checkRoute(Method method) {
        MethodRoute route = new MethodRoute(method, beans);
        Executor executor = executors.get(method);
        faults.addAll(executor == null ? route.faults() : route.faultsOn(executor));
        if (AsyncInterceptor.asyncOf(method) == null) {
            faults.add(MethodRoute.fault(
                    method, "is on a method that is neither @Async nor @Governed", "Add one of them."));
        } else if (!BeanMethods.canBeIntercepted(method)) {
            faults.add(MethodRoute.fault(
                    method, "is on a private or static method, which no proxy sees", "Remove that modifier."));
        } else if (!async.isInUse()) {
            faults.add(MethodRoute.fault(
                    method, "has no effect without @EnableAsync in proxy mode", "Add it to a configuration class."));
        }
    }
}
