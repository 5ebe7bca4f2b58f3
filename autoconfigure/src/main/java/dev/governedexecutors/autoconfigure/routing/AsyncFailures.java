package dev.governedexecutors.autoconfigure.routing;

import dev.governedexecutors.GovernedExecutor;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;

/**
 * Counts a void {@code @Async} method that throws as failed. Spring hands the exception to the application's handler
 * before the pool could see it, so this watches from just inside Spring's advice and lets the exception go on.
 */
// Not Ordered, so that it runs after the post-processor that adds that advice.
final class AsyncFailures implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        for (Object layer = bean; layer instanceof Advised proxy; layer = AopProxyUtils.getSingletonTarget(layer)) {
            Advisor[] advisors = proxy.getAdvisors();
            for (int i = advisors.length - 1; i >= 0; i--) {
                if (advisors[i] instanceof AsyncAnnotationAdvisor async && !proxy.isFrozen()) {
                    MethodInterceptor watch = AsyncFailures::watch;
                    proxy.addAdvisor(i + 1, new DefaultPointcutAdvisor(async.getPointcut(), watch));
                }
            }
        }
        return bean;
    }

    private static @Nullable Object watch(MethodInvocation call) throws Throwable {
        try {
            return call.proceed();
        } catch (Throwable failure) {
            if (!Future.class.isAssignableFrom(call.getMethod().getReturnType()) && !runByItsCaller()) {
                // Spring gives the handler the cause, so that is what the operator should see too.
                Throwable cause = failure instanceof ExecutionException ? failure.getCause() : null;
                GovernedExecutor.markCurrentTaskFailed(cause != null ? cause : failure);
            }
            throw failure;
        }
    }

    /** If so, the task that this thread is running is the caller's, which has not failed. */
    private static boolean runByItsCaller() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("invoke")
                        && frame.getClassName().equals(AsyncExecutionInterceptor.class.getName())));
    }
}
