package dev.governedexecutors.autoconfigure.routing;

import dev.governedexecutors.PoolView;
import dev.governedexecutors.autoconfigure.Routed;
import dev.governedexecutors.autoconfigure.settings.PoolNames;
import dev.governedexecutors.autoconfigure.settings.WrongSettingsException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Makes {@link Routed} take effect. A bean with no such method is left exactly as Spring made it. */
// Not Ordered, so that it runs after the post-processor that adds Spring's advice.
final class AsyncRouting implements BeanPostProcessor {
    private final ConfigurableListableBeanFactory beans;

    /** By class, so that a prototype bean is inspected once. */
    private final Map<Class<?>, Boolean> hasRoutes = new ConcurrentHashMap<>();

    AsyncRouting(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        for (Object layer = bean; layer instanceof Advised proxy; layer = AopProxyUtils.getSingletonTarget(layer)) {
            for (Advisor advisor : proxy.getAdvisors()) {
                if (advisor instanceof AsyncAnnotationAdvisor async
                        && async.getAdvice() instanceof AsyncExecutionInterceptor original) {
                    Class<?> type = AopProxyUtils.ultimateTargetClass(layer);
                    if (hasRoutes.computeIfAbsent(type, AsyncRouting::declaresRoutes)) {
                        proxy.replaceAdvisor(async, new Router(type, async.getPointcut(), original));
                    }
                }
            }
        }
        return bean;
    }

    private static boolean declaresRoutes(Class<?> type) {
        return Arrays.stream(ReflectionUtils.getAllDeclaredMethods(type)).anyMatch(MethodRoute::isOn);
    }

    private record Target(MethodRoute route, PoolView pool) {}

    /** Still an {@code AsyncAnnotationAdvisor}, for whoever looks for one. */
    @SuppressWarnings("serial")
    private final class Router extends AsyncAnnotationAdvisor {
        private final Class<?> type;
        private final Pointcut methods;
        private final AsyncExecutionInterceptor original;
        private final MethodInterceptor dispatch = this::dispatch;
        private final Map<Method, Optional<Target>> targets = new ConcurrentHashMap<>();

        Router(Class<?> type, Pointcut methods, AsyncExecutionInterceptor original) {
            this.type = type;
            this.methods = methods;
            this.original = original;
        }

        @Override
        public Pointcut getPointcut() {
            return methods;
        }

        @Override
        public Advice getAdvice() {
            return dispatch;
        }

        private @Nullable Object dispatch(MethodInvocation call) throws Throwable {
            Optional<Target> known = targets.get(call.getMethod());
            if (known == null) {
                // Not computeIfAbsent: finding the pool may create beans, which may call this one.
                known = find(AopUtils.getMostSpecificMethod(call.getMethod(), type));
                targets.put(call.getMethod(), known);
            }
            if (known.isEmpty()) {
                return original.invoke(call);
            }
            PoolView view = known.get().route().applyTo(known.get().pool(), call.getArguments());
            return new RoutedCall(original, view).invoke(call);
        }

        /** Start-up has checked all this, unless the bean's class could not be known until now. */
        private Optional<Target> find(Method method) {
            if (!MethodRoute.isOn(method)) {
                return Optional.empty();
            }
            MethodRoute route = new MethodRoute(method, beans);
            if (!route.faults().isEmpty()) {
                throw new WrongSettingsException(route.faults());
            }
            Async async = MethodRoute.asyncOf(method);
            String name = async == null ? null : new EmbeddedValueResolver(beans).resolveStringValue(async.value());
            Executor executor = BeanFactoryAnnotationUtils.qualifiedBeanOfType(
                    beans, Executor.class, StringUtils.hasLength(name) ? name : PoolNames.APPLICATION_EXECUTOR);
            if (executor instanceof PoolView pool) {
                return Optional.of(new Target(route, pool));
            }
            throw new WrongSettingsException(List.of(MethodRoute.notOnAPool(method)));
        }
    }
}
