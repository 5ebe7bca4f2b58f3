package dev.governedexecutors.autoconfigure.internal.async;

import org.aopalliance.aop.Advice;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;

/** Puts the {@link AsyncInterceptor} into each proxy that Spring has made for {@code @Async}. */
// Not Ordered, so that it runs after the post-processor that makes those proxies.
final class AsyncAdviceReplacer implements BeanPostProcessor {
    private final AsyncInterceptor interceptor;
    private final boolean inUse;

    AsyncAdviceReplacer(AsyncInterceptor interceptor) {
        this.interceptor = interceptor;
        this.inUse = interceptor.isInUse();
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        for (Object layer = bean;
                inUse && layer instanceof Advised proxy;
                layer = AopProxyUtils.getSingletonTarget(layer)) {
            for (Advisor advisor : proxy.getAdvisors()) {
                if (advisor.getClass() == AsyncAnnotationAdvisor.class && !proxy.isFrozen()) {
                    proxy.replaceAdvisor(advisor, new Replacement(((AsyncAnnotationAdvisor) advisor).getPointcut()));
                }
            }
        }
        return bean;
    }

    /** Still an {@code AsyncAnnotationAdvisor}, for whoever looks for one. */
    @SuppressWarnings("serial")
    private final class Replacement extends AsyncAnnotationAdvisor {
        private final Pointcut methods;

        Replacement(Pointcut methods) {
            this.methods = methods;
        }

        @Override
        public Pointcut getPointcut() {
            return methods;
        }

        @Override
        public Advice getAdvice() {
            return interceptor;
        }
    }
}
