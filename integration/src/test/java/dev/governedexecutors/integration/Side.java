package dev.governedexecutors.integration;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** The two ways to have an executor {@code work} and a scheduler {@code clock}. Code must work the same on either. */
enum Side {
    SPRING,
    POOL;

    static class SpringsBeans {
        @Bean
        ThreadPoolTaskExecutor work(ObjectProvider<TaskDecorator> decorator) {
            ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
            executor.setCorePoolSize(2);
            executor.setMaxPoolSize(2);
            executor.setQueueCapacity(2);
            decorator.ifAvailable(executor::setTaskDecorator);
            return executor;
        }

        @Bean
        ThreadPoolTaskScheduler clock(ObjectProvider<TaskDecorator> decorator) {
            ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
            decorator.ifAvailable(scheduler::setTaskDecorator);
            return scheduler;
        }
    }

    /** The timeouts are so long that a test which waits for one of them fails. */
    App start(Class<?>... beans) {
        SpringApplicationBuilder application =
                App.with(beans).properties("spring.lifecycle.timeout-per-shutdown-phase=1h");
        return this == SPRING
                ? App.start(application.sources(SpringsBeans.class), "executors.enabled=false")
                : App.start(
                        application,
                        "executors.defaults.shutdown-timeout=1h",
                        "executors.pools.work.max-size=2",
                        "executors.pools.work.queue-capacity=2",
                        "executors.pools.clock.kind=scheduled",
                        "executors.pools.clock.max-size=1");
    }

    static AsyncTaskExecutor work(App app) {
        return app.context().getBean("work", AsyncTaskExecutor.class);
    }

    static TaskScheduler clock(App app) {
        return app.context().getBean("clock", TaskScheduler.class);
    }
}
