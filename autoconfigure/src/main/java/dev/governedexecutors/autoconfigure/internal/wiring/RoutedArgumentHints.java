package dev.governedexecutors.autoconfigure.internal.wiring;

import dev.governedexecutors.autoconfigure.Routed;
import dev.governedexecutors.autoconfigure.internal.async.MethodRoute;
import java.lang.reflect.Method;
import java.util.List;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotContribution;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Lets the expressions of {@link Routed} read their methods' arguments in a native image. */
final class RoutedArgumentHints implements BeanFactoryInitializationAotProcessor {
    @Override
    public BeanFactoryInitializationAotContribution processAheadOfTime(ConfigurableListableBeanFactory beans) {
        List<Method> routed = AnnotatedMethods.of(beans).async().stream()
                .filter(MethodRoute::isOn)
                .toList();
        return (generation, code) -> routed.forEach(method -> new BindingReflectionHintsRegistrar()
                .registerReflectionHints(generation.getRuntimeHints().reflection(), method.getGenericParameterTypes()));
    }
}
