package dev.governedexecutors.autoconfigure.wiring;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.autoconfigure.GovernedTaskExecutor;
import dev.governedexecutors.autoconfigure.ungoverned.Wrappers;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;

/**
 * Points out each {@code @Async} listener that runs after a transaction, on a pool that may refuse it. Spring only logs
 * what is thrown at that stage, so the publisher goes on as if the event had been handled.
 */
final class AfterCommitListeners implements BeanPostProcessor {
    private static final Logger log = LoggerFactory.getLogger(AfterCommitListeners.class);

    // By name, since spring-tx is optional.
    private static final String LISTENER = "org.springframework.transaction.event.TransactionalEventListener";

    private final ConfigurableListableBeanFactory beans;

    /** By the name of an executor bean that does not exist yet. */
    private final Map<String, List<Method>> waiting = new ConcurrentHashMap<>();

    AfterCommitListeners(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    void check(Map<String, List<Method>> asyncMethodsByExecutor) {
        asyncMethodsByExecutor.forEach((name, methods) -> {
            waiting.put(name, methods);
            Object executor = beans.getSingleton(name);
            if (executor != null) {
                postProcessAfterInitialization(executor, name);
            }
        });
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        GovernedExecutor pool = waiting.containsKey(name) ? Wrappers.poolBehind(bean) : null;
        List<Method> methods = pool == null ? null : waiting.remove(name);
        if (pool != null && methods != null && !GovernedTaskExecutor.isMock(pool) && mayRefuse(pool.settings())) {
            methods.stream()
                    .filter(AfterCommitListeners::runsAfterTransaction)
                    .forEach(method -> log.warn(
                            "{}.{} is an @Async listener that runs after the transaction, on pool '{}', which may"
                                    + " refuse it. The event is then lost, and its publisher never hears of that."
                                    + " Give it a pool with rejection-policy block, block-timeout none, and no"
                                    + " deadline or tenant-share, or store the event in the transaction.",
                            method.getDeclaringClass().getName(),
                            method.getName(),
                            pool.name()));
        }
        return bean;
    }

    private static boolean runsAfterTransaction(Method method) {
        MergedAnnotation<?> listener = MergedAnnotations.from(method, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY)
                .get(LISTENER);
        return listener.isPresent()
                && !listener.getValue("phase").orElseThrow().toString().equals("BEFORE_COMMIT");
    }

    private static boolean mayRefuse(PoolSettings settings) {
        // The transaction still counts as active at that stage, so caller-runs waits as block does.
        boolean waits = settings.rejectionPolicy() == RejectionPolicy.BLOCK
                || settings.rejectionPolicy() == RejectionPolicy.CALLER_RUNS;
        return !waits
                || !settings.blockTimeout().equals(PoolSettings.NONE)
                || !settings.deadline().equals(PoolSettings.NONE)
                || (settings.tenantShare() > 0 && settings.tenantShare() < 1);
    }
}
