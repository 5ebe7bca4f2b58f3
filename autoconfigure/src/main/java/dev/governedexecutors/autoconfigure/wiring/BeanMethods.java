package dev.governedexecutors.autoconfigure.wiring;

import dev.governedexecutors.autoconfigure.routing.MethodRoute;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/** The methods of the application's beans, found without creating any. */
final class BeanMethods {
    /** Most of a context's beans, and none has a method to check. Reading theirs would add tens of milliseconds. */
    private static final Pattern FRAMEWORK = Pattern.compile(
            "(java|io\\.micrometer|org\\.springframework\\.(aop|beans|boot|context|core|http|scheduling|web))\\.");

    private final ConfigurableListableBeanFactory beans;
    private final SingletonSupplier<Set<Class<?>>> classes = SingletonSupplier.of(this::beanClasses);
    private final SingletonSupplier<List<Method>> methods = SingletonSupplier.of(this::beanMethods);

    BeanMethods(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** The methods of every bean whose class is known. */
    Stream<Method> all() {
        return methods.obtain().stream();
    }

    /** Each name in an {@code @Async}, by the class or method that has it. */
    Map<String, String> namesByPlace() {
        Map<String, String> names = new TreeMap<>();
        for (Class<?> type : classes.obtain()) {
            for (Method method : ReflectionUtils.getUniqueDeclaredMethods(type, BeanMethods::canBeIntercepted)) {
                Async async = MethodRoute.asyncOf(method);
                String place = method.getDeclaringClass().getName();
                if (AnnotatedElementUtils.hasAnnotation(method, Async.class)) {
                    place += "." + method.getName();
                }
                if (async != null && !async.value().isEmpty()) {
                    String other = names.putIfAbsent(place, async.value());
                    if (other != null && !other.equals(async.value())) {
                        names.put(method.toString(), async.value());
                    }
                }
            }
        }
        return names;
    }

    static boolean canBeIntercepted(Method method) {
        return ReflectionUtils.USER_DECLARED_METHODS.matches(method)
                && (method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0;
    }

    private List<Method> beanMethods() {
        return classes.obtain().stream()
                .flatMap(type -> Arrays.stream(
                        ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS)))
                .distinct()
                .toList();
    }

    private Set<Class<?>> beanClasses() {
        Set<Class<?>> classes = new HashSet<>();
        for (String bean : beans.getBeanNamesForType(Object.class, true, false)) {
            Class<?> type = beans.containsSingleton(bean)
                    ? AutoProxyUtils.determineTargetClass(beans, bean)
                    : beans.getType(bean, false);
            if (type != null
                    && !FRAMEWORK.matcher(type.getName()).lookingAt()
                    && AnnotationUtils.isCandidateClass(type, Async.class)
                    && isInspectable(type)) {
                classes.add(ClassUtils.getUserClass(type));
            }
        }
        return classes;
    }

    /** A lazy bean's methods may mention a library that is absent; such a bean can never be called. */
    private static boolean isInspectable(Class<?> type) {
        try {
            ReflectionUtils.getAllDeclaredMethods(type);
            return true;
        } catch (IllegalStateException e) {
            return false;
        }
    }
}
