package dev.governedexecutors.autoconfigure.internal.governed;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.autoconfigure.Governed;
import dev.governedexecutors.autoconfigure.internal.pools.BeanMethods;
import dev.governedexecutors.autoconfigure.internal.settings.SettingFault;
import dev.governedexecutors.autoconfigure.internal.settings.WrongSettingsException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.aopalliance.aop.Advice;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.aop.target.EmptyTargetSource;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;

/**
 * Puts a {@link GovernedInterceptor} into each bean that needs one. Its place among the other advice is found by position,
 * since Spring gives caching and transactions the same order, and ours belongs between them.
 */
// Not Ordered, so that it runs after the post-processors that make the other proxies.
final class GovernedProxies implements SmartInstantiationAwareBeanPostProcessor {
    /** Advice that begins a transaction, or that would translate a refusal into an exception of its own. */
    private static final List<String> INSIDE =
            List.of("org.springframework.transaction.", "org.springframework.dao.", "org.springframework.data.");

    private final ConfigurableListableBeanFactory beans;

    GovernedProxies(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** Lets AOT processing generate the proxy's class. */
    @Override
    public Class<?> determineBeanType(Class<?> type, String name) {
        boolean proxied =
                !GovernedMethods.of(type).isEmpty() && canSubclass(type) && !Advised.class.isAssignableFrom(type);
        if (!proxied) {
            return type;
        }
        ProxyFactory factory = new ProxyFactory();
        factory.setTargetClass(type);
        factory.setProxyTargetClass(true);
        return factory.getProxyClass(beans.getBeanClassLoader());
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof AopInfrastructureBean
                || bean instanceof ScopedObject
                || !BeanMethods.mayBeAnnotated(bean.getClass())) {
            return bean;
        }
        List<Advised> layers = new ArrayList<>();
        for (Object layer = bean; layer instanceof Advised proxy; layer = AopProxyUtils.getSingletonTarget(layer)) {
            layers.add(proxy);
        }
        GovernedMethods methods = new GovernedMethods(typesOf(bean));
        if (methods.all().isEmpty() || layers.stream().anyMatch(GovernedProxies::isGoverned)) {
            return bean;
        }
        Advisor advisor = new GovernedAdvisor(methods, new GovernedInterceptor(methods, beans));
        Object governed = bean;
        if (layers.isEmpty() || layers.stream().anyMatch(Advised::isFrozen)) {
            governed = proxy(bean, advisor);
        } else {
            insert(advisor, layers);
        }
        requireIntercepted(methods, governed);
        return governed;
    }

    private static List<Class<?>> typesOf(Object bean) {
        Class<?> target = ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(bean));
        Stream<Class<?>> added = Proxy.isProxyClass(bean.getClass())
                ? Stream.of(bean.getClass().getInterfaces())
                        .filter(type -> Proxy.isProxyClass(target) || !type.isAssignableFrom(target))
                : Stream.empty();
        return Stream.concat(Stream.of(target).filter(type -> !Proxy.isProxyClass(type)), added)
                .toList();
    }

    private static boolean isGoverned(Advised layer) {
        return Stream.of(layer.getAdvisors()).anyMatch(GovernedAdvisor.class::isInstance);
    }

    private static boolean canSubclass(Class<?> type) {
        return !type.isInterface() && !Modifier.isFinal(type.getModifiers());
    }

    private Object proxy(Object bean, Advisor advisor) {
        ProxyFactory factory = new ProxyFactory(bean);
        if (canSubclass(bean.getClass())) {
            factory.setInterfaces();
            factory.setProxyTargetClass(true);
        } else if (factory.getProxiedInterfaces().length == 0) {
            return bean;
        }
        factory.addAdvisor(advisor);
        return factory.getProxy(beans.getBeanClassLoader());
    }

    private static void insert(Advisor advisor, List<Advised> layers) {
        for (Advised layer : layers) {
            Advisor[] advisors = layer.getAdvisors();
            for (int i = 0; i < advisors.length; i++) {
                if (belongsInside(advisors[i].getAdvice())) {
                    layer.addAdvisor(i, advisor);
                    return;
                }
            }
        }
        Advised innermost = layers.get(layers.size() - 1);
        // A proxy with no target, such as an HTTP client, does its work in its last advice.
        int last = innermost.getTargetSource() instanceof EmptyTargetSource ? 1 : 0;
        innermost.addAdvisor(Math.max(0, innermost.getAdvisorCount() - last), advisor);
    }

    private static boolean belongsInside(Advice advice) {
        return Stream.<Class<?>>iterate(advice.getClass(), Objects::nonNull, Class::getSuperclass)
                .anyMatch(type -> INSIDE.stream().anyMatch(type.getName()::startsWith));
    }

    private static void requireIntercepted(GovernedMethods methods, Object proxy) {
        List<SettingFault> faults = new ArrayList<>();
        for (Method method : methods.all()) {
            Governed annotation = requireNonNull(methods.annotationOf(method));
            if (!AopUtils.isAopProxy(proxy)
                    || (AopUtils.isCglibProxy(proxy) && Modifier.isFinal(method.getModifiers()))) {
                faults.add(GovernedCheck.fault(
                        method,
                        annotation,
                        "is on a final method or class, which no proxy can intercept",
                        "Remove that modifier. In Kotlin, make it open."));
            } else if (AopUtils.isJdkDynamicProxy(proxy)
                    && AnnotatedElementUtils.hasAnnotation(method, Governed.class)
                    && Stream.of(proxy.getClass().getMethods())
                            .noneMatch(exposed -> exposed.getName().equals(method.getName()))) {
                faults.add(GovernedCheck.fault(
                        method,
                        annotation,
                        "is on a method that is in no interface, and its bean's proxy has only interfaces",
                        "Add the method to one of the bean's interfaces."));
            }
        }
        WrongSettingsException.throwIfAny(faults);
    }

    @SuppressWarnings("serial")
    private static final class GovernedAdvisor extends StaticMethodMatcherPointcutAdvisor {
        private final GovernedMethods methods;

        GovernedAdvisor(GovernedMethods methods, GovernedInterceptor interceptor) {
            super(interceptor);
            this.methods = methods;
        }

        @Override
        public boolean matches(Method method, Class<?> target) {
            return methods.annotationOf(method) != null;
        }
    }
}
