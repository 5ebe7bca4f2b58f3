package dev.governedexecutors.autoconfigure.internal.pools;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.ReflectionUtils;

/** The methods of a bean's class that the starter's annotations can be on. */
public final class BeanMethods {
    /** Most of a context's beans, and none has such a method. Reading theirs would add tens of milliseconds. */
    private static final Pattern FRAMEWORK = Pattern.compile(
            "(java|io\\.micrometer|org\\.springframework\\.(aop|beans|boot|context|core|http|scheduling|web))\\.");

    private BeanMethods() {}

    /** False for the classes of Spring and of this starter. */
    public static boolean mayBeAnnotated(Class<?> type) {
        String name = type.getName();
        return !FRAMEWORK.matcher(name).lookingAt()
                && !(name.startsWith("dev.governedexecutors.")
                        && type.getProtectionDomain() == BeanMethods.class.getProtectionDomain());
    }

    public static Stream<Method> of(Class<?> type) {
        if (!mayBeAnnotated(type)) {
            return Stream.empty();
        }
        try {
            return Stream.of(
                    type.isInterface()
                            ? type.getMethods()
                            : ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS));
        } catch (IllegalStateException | NoClassDefFoundError absentLibrary) {
            // A lazy bean's methods may mention one. Such a bean can never be called.
            return Stream.empty();
        }
    }

    public static boolean canBeIntercepted(Method method) {
        return (method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0;
    }
}
