package dev.governedexecutors.autoconfigure.internal.transaction;

import dev.governedexecutors.autoconfigure.internal.async.AsyncInterceptor;
import dev.governedexecutors.autoconfigure.internal.pools.PoolRegistry;
import java.lang.reflect.Method;
import org.springframework.aop.support.AopUtils;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListenerFactory;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationAwareOrderComparator;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalApplicationListenerMethodAdapter;
import org.springframework.transaction.event.TransactionalEventListener;

/**
 * Sees each {@code @Async} transactional listener as Spring makes it. The factory that would have made the listener still
 * does, so Modulith's own adapters and Spring's checks stay as they are. This adds a {@link ListenerAdmission} beside it.
 */
final class AfterCommitListenerFactory implements EventListenerFactory, Ordered {
    private final ConfigurableApplicationContext context;

    AfterCommitListenerFactory(ConfigurableApplicationContext context) {
        this.context = context;
    }

    @Override
    public boolean supportsMethod(Method method) {
        return AnnotatedElementUtils.hasAnnotation(method, TransactionalEventListener.class)
                && AsyncInterceptor.asyncOf(method) != null;
    }

    @Override
    public ApplicationListener<?> createApplicationListener(String beanName, Class<?> type, Method method) {
        Method specific = AopUtils.getMostSpecificMethod(method, type);
        ApplicationListener<?> listener =
                context.getBeansOfType(EventListenerFactory.class, false, false).values().stream()
                        .filter(factory -> factory != this && factory.supportsMethod(specific))
                        .min(AnnotationAwareOrderComparator.INSTANCE)
                        .orElseThrow()
                        .createApplicationListener(beanName, type, method);
        AsyncInterceptor async = context.getBean(AsyncInterceptor.class);
        if (listener instanceof TransactionalApplicationListenerMethodAdapter adapter
                && adapter.getTransactionPhase() != TransactionPhase.BEFORE_COMMIT
                && async.asyncIsEnabled()) {
            ListenerAdmission admission = new ListenerAdmission(
                    adapter, () -> async.executorNamed(async.nameIn(specific)), context.getBean(PoolRegistry.class));
            adapter.addCallback(admission);
            if (adapter.getTransactionPhase() == TransactionPhase.AFTER_COMMIT) {
                context.addApplicationListener(admission);
            }
        }
        return listener;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
