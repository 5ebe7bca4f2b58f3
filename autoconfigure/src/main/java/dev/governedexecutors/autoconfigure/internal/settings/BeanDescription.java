package dev.governedexecutors.autoconfigure.internal.settings;

import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.type.MethodMetadata;

/** Says where a bean comes from, so that a reader of a fault can find it. */
public final class BeanDescription {
    private BeanDescription() {}

    public static String of(String name, ConfigurableListableBeanFactory beans) {
        String bean = "the bean '" + name + "'";
        if (beans.containsBeanDefinition(name)
                && beans.getBeanDefinition(name) instanceof AnnotatedBeanDefinition annotated) {
            MethodMetadata method = annotated.getFactoryMethodMetadata();
            return bean + " ("
                    + (method != null
                            ? method.getDeclaringClassName() + "." + method.getMethodName()
                            : annotated.getMetadata().getClassName())
                    + ")";
        }
        Class<?> type = beans.containsBean(name) ? beans.getType(name, false) : null;
        return type != null ? bean + " (" + type.getName() + ")" : bean;
    }
}
