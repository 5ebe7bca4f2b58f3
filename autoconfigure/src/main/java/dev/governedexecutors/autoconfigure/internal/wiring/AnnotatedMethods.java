package dev.governedexecutors.autoconfigure.internal.wiring;

import dev.governedexecutors.autoconfigure.internal.async.AsyncInterceptor;
import dev.governedexecutors.autoconfigure.internal.async.MethodRoute;
import dev.governedexecutors.autoconfigure.internal.pools.BeanMethods;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ClassUtils;

/**
 * The methods of the application's beans that start-up checks, found in one scan that creates no bean.
 *
 * @param types the beans' classes
 * @param async those that are {@code @Async} or {@code @Routed}
 * @param deferringHandlers request handlers whose result MVC runs on the default executor
 */
record AnnotatedMethods(List<Class<?>> types, List<Method> async, List<Method> deferringHandlers) {
    private static final String HANDLER = "org.springframework.web.bind.annotation.RequestMapping";
    private static final Set<String> RUN_BY_MVC = Set.of(
            Callable.class.getName(),
            "org.springframework.web.context.request.async.WebAsyncTask",
            "org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody");

    static AnnotatedMethods of(ConfigurableListableBeanFactory beans) {
        List<Class<?>> types = Stream.of(beans.getBeanNamesForType(Object.class, true, false))
                .<@Nullable Class<?>>map(bean -> beans.containsSingleton(bean)
                        ? AutoProxyUtils.determineTargetClass(beans, bean)
                        : beans.getType(bean, false))
                .flatMap(Stream::ofNullable)
                .<Class<?>>map(ClassUtils::getUserClass)
                .distinct()
                .toList();
        List<Method> all = types.stream().flatMap(BeanMethods::of).distinct().toList();
        return new AnnotatedMethods(
                types,
                sorted(
                        all,
                        method -> MethodRoute.isOn(method)
                                || (BeanMethods.canBeIntercepted(method) && AsyncInterceptor.asyncOf(method) != null)),
                sorted(
                        all,
                        method -> runByMvc(method)
                                && MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY)
                                        .isPresent(HANDLER)));
    }

    private static List<Method> sorted(List<Method> methods, Predicate<Method> wanted) {
        return methods.stream()
                .filter(wanted)
                .sorted(Comparator.comparing(Method::toString))
                .toList();
    }

    /** Generic types are costly to resolve, so only those of a {@code ResponseEntity} are. */
    private static boolean runByMvc(Method method) {
        Class<?> result = method.getReturnType();
        return RUN_BY_MVC.contains(
                result.getName().equals("org.springframework.http.ResponseEntity")
                        ? ResolvableType.forMethodReturnType(method)
                                .getGeneric()
                                .toClass()
                                .getName()
                        : result.getName());
    }
}
