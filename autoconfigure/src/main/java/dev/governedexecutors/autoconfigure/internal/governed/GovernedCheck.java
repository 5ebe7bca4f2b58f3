package dev.governedexecutors.autoconfigure.internal.governed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.autoconfigure.Governed;
import dev.governedexecutors.autoconfigure.internal.async.MethodRoute;
import dev.governedexecutors.autoconfigure.internal.pools.BeanMethods;
import dev.governedexecutors.autoconfigure.internal.pools.ExecutorUnwrapper;
import dev.governedexecutors.autoconfigure.internal.pools.PoolRegistry;
import dev.governedexecutors.autoconfigure.internal.settings.SettingFault;
import dev.governedexecutors.autoconfigure.internal.settings.Suggestions;
import dev.governedexecutors.spi.HostedPool;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ClassUtils;

/** Finds the pool of a {@link Governed} method, and what keeps the annotation from working. */
public final class GovernedCheck {
    private static final String COROUTINES_BRIDGE = "kotlinx.coroutines.reactor.MonoKt";

    private final ConfigurableListableBeanFactory beans;

    public GovernedCheck(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** The faults of a bean's class. */
    public List<SettingFault> faultsOf(Class<?> type) {
        GovernedMethods methods = new GovernedMethods(List.of(type));
        return GovernedMethods.of(type).stream()
                .flatMap(method -> faultsOf(method, requireNonNull(methods.annotationOf(method))).stream())
                .toList();
    }

    List<SettingFault> faultsOf(Method method, Governed annotation) {
        List<SettingFault> faults = new ArrayList<>();
        BiConsumer<String, String> report = (problem, fix) -> faults.add(fault(method, annotation, problem, fix));
        checkPool(annotation, report);
        Class<?> returned = method.getReturnType();
        if (!BeanMethods.canBeIntercepted(method)) {
            report.accept("is on a private or static method, which no proxy sees", "Remove that modifier.");
        } else if (CompletionStage.class.isAssignableFrom(returned)
                && !returned.isAssignableFrom(CompletableFuture.class)) {
            report.accept(
                    "returns a " + returned.getName() + ", which a pool cannot make",
                    "Return a CompletableFuture or a CompletionStage.");
        } else if (KotlinDetector.isSuspendingFunction(method)
                && !ClassUtils.isPresent(COROUTINES_BRIDGE, beans.getBeanClassLoader())) {
            report.accept(
                    "is on a suspend function, which Spring can intercept only through Reactor",
                    "Add the library kotlinx-coroutines-reactor.");
        }
        if (MethodRoute.isOn(method)) {
            faults.addAll(new MethodRoute(method, beans).faults());
        }
        return faults;
    }

    private void checkPool(Governed annotation, BiConsumer<String, String> report) {
        String name;
        try {
            name = nameIn(annotation);
        } catch (IllegalArgumentException | BeansException unresolved) {
            report.accept("cannot be resolved: " + unresolved.getMessage(), "Set the property, or correct the name.");
            return;
        }
        HostedPool pool = poolOf(annotation);
        if (pool == null && !(beans.containsBean(name) && beans.isTypeMatch(name, PoolView.class))) {
            List<String> known = beans.getBean(PoolRegistry.class).pools().stream()
                    .map(GovernedExecutor::name)
                    .toList();
            report.accept("names '" + name + "', which is not a pool", Suggestions.forPool(name, known));
        } else if (pool != null && !pool.settings().kind().takesCalls()) {
            report.accept(
                    "names a pool of kind " + pool.settings().kind() + ", which takes no calls",
                    "Use a pool of kind platform or virtual.");
        }
    }

    /** Null if there is no such pool, or if a test has put a mock in its place. */
    @Nullable
    HostedPool poolOf(Governed annotation) {
        String name = nameIn(annotation);
        // A bean that is still being created may be called before the pool's own bean has been.
        HostedPool ofBean = beans.containsBean(name) && beans.isTypeMatch(name, PoolView.class)
                ? ExecutorUnwrapper.poolBehind(beans.getBean(name))
                : null;
        return ofBean != null ? ofBean : beans.getBean(PoolRegistry.class).hostedPool(name);
    }

    private String nameIn(Governed annotation) {
        return requireNonNullElse(beans.resolveEmbeddedValue(annotation.value()), "");
    }

    static SettingFault fault(Method method, Governed annotation, String problem, String fix) {
        return new SettingFault(
                "@Governed(\"" + annotation.value() + "\")", ClassUtils.getQualifiedMethodName(method), problem, fix);
    }
}
