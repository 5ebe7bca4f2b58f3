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
            "(java|jakarta|reactor|tools\\.jackson|com\\.(fasterxml|zaxxer)|io\\.(micrometer|prometheus|netty)|org\\.(apache\\.(catalina|tomcat)|eclipse\\.jetty|hibernate)"
                    + "|org\\.springframework\\.(aop|beans|boot|context|core|http|jdbc|orm|scheduling|transaction|web))\\.");

    private BeanMethods() {}

    /** False for the classes of this starter, of Spring, and of the libraries that Boot sets up. */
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
