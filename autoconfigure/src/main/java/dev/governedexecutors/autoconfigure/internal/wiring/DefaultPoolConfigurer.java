package dev.governedexecutors.autoconfigure.internal.wiring;

import dev.governedexecutors.autoconfigure.internal.settings.PoolNames;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.scheduling.annotation.AsyncConfigurer;

/** Sends plain {@code @Async} to the default pool, where Boot withdrew its own configurer along with its executor. */
final class DefaultPoolConfigurer implements AsyncConfigurer, BeanFactoryAware {
    @SuppressWarnings("NullAway.Init")
    private BeanFactory beans;

    @Override
    public void setBeanFactory(BeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Executor getAsyncExecutor() {
        return beans.getBean(PoolNames.APPLICATION_EXECUTOR, Executor.class);
    }
}
