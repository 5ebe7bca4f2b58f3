package dev.governedexecutors.autoconfigure.internal.governed;

import dev.governedexecutors.autoconfigure.Governed;
import dev.governedexecutors.autoconfigure.internal.async.MethodRoute;
import dev.governedexecutors.autoconfigure.internal.pools.BeanMethods;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ConcurrentReferenceHashMap;
import org.springframework.util.ReflectionUtils;

/**
 * Which of a bean's methods are {@link Governed}.
 *
 * @param types the bean's class, and the interfaces that only a proxy around it has
 */
public record GovernedMethods(List<Class<?>> types) {
    /** Start-up asks about each class several times. */
    private static final Map<Class<?>, List<Method>> DECLARED = new ConcurrentReferenceHashMap<>();

    /** The methods of the class, or of its interfaces, that an annotation covers. */
    public static List<Method> of(Class<?> type) {
        GovernedMethods methods = new GovernedMethods(List.of(type));
        return DECLARED.computeIfAbsent(
                type,
                unused -> BeanMethods.of(type)
                        .filter(method -> methods.annotationOf(method) != null)
                        .toList());
    }

    List<Method> all() {
        return types.stream().flatMap(type -> of(type).stream()).distinct().toList();
    }

    /** The method's own annotation, else that of its class, or of an interface that has the method. */
    @Nullable
    Governed annotationOf(Method method) {
        for (Class<?> type : types) {
            Governed own = AnnotatedElementUtils.findMergedAnnotation(
                    AopUtils.getMostSpecificMethod(method, type), Governed.class);
            if (own != null) {
                return own;
            }
        }
        if (ReflectionUtils.isObjectMethod(method) || !BeanMethods.canBeIntercepted(method)) {
            return null;
        }
        return types.stream()
                .filter(type -> AnnotatedElementUtils.hasAnnotation(type, Governed.class))
                .flatMap(type -> MergedAnnotations.from(type, SearchStrategy.TYPE_HIERARCHY).stream(Governed.class))
                .filter(found -> found.getSource() instanceof Class<?> source && covers(source, method))
                .findFirst()
                .map(MergedAnnotation::synthesize)
                .orElse(null);
    }

    /** The types of the parameters are not compared, since an implementation of a generic interface has others. */
    private static boolean covers(Class<?> annotated, Method method) {
        return !annotated.isInterface()
                || Stream.of(annotated.getMethods())
                        .anyMatch(member -> member.getName().equals(method.getName())
                                && member.getParameterCount() == method.getParameterCount());
    }

    /** The declaration that a call of that method reaches, with a {@code @Routed} if there is one. */
    Method specific(Method method) {
        List<Method> candidates = types.stream()
                .map(type -> AopUtils.getMostSpecificMethod(method, type))
                .toList();
        return candidates.stream().filter(MethodRoute::isOn).findFirst().orElse(candidates.get(0));
    }
}
