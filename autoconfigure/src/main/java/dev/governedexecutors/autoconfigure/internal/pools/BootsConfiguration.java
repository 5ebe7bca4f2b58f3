package dev.governedexecutors.autoconfigure.internal.pools;

import dev.governedexecutors.Setting;
import dev.governedexecutors.autoconfigure.internal.settings.BeanDescription;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.settings.DeclaredPool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.task.SimpleAsyncTaskExecutorBuilder;
import org.springframework.boot.task.SimpleAsyncTaskExecutorCustomizer;
import org.springframework.boot.task.SimpleAsyncTaskSchedulerBuilder;
import org.springframework.boot.task.SimpleAsyncTaskSchedulerCustomizer;
import org.springframework.boot.task.ThreadPoolTaskExecutorBuilder;
import org.springframework.boot.task.ThreadPoolTaskExecutorCustomizer;
import org.springframework.boot.task.ThreadPoolTaskSchedulerBuilder;
import org.springframework.boot.task.ThreadPoolTaskSchedulerCustomizer;
import org.springframework.core.env.Environment;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.CompositeTaskDecorator;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.ErrorHandler;

/**
 * What the application gave Boot's executor and scheduler, for the pools that take their places. The task decorator and the
 * error handler carry over. The log names whatever does not.
 */
final class BootsConfiguration {
    private static final Logger log = LoggerFactory.getLogger(BootsConfiguration.class);

    private final Declarations declarations;
    private final ConfigurableListableBeanFactory beans;
    private final Binder binder;
    private final Map<String, Callbacks> byPool = new ConcurrentHashMap<>();

    BootsConfiguration(Declarations declarations, ConfigurableListableBeanFactory beans, Environment environment) {
        this.declarations = declarations;
        this.beans = beans;
        this.binder = Binder.get(environment);
    }

    /** What one of Boot's builders sets, with its customizers, on an executor that is never started. */
    private static final class Callbacks {
        private final List<TaskDecorator> decorators = new ArrayList<>();
        private @Nullable ErrorHandler errorHandler;
    }

    @Nullable
    TaskDecorator decoratorFor(String pool) {
        List<TaskDecorator> given = callbacksFor(pool).decorators;
        if (given.isEmpty()) {
            return null;
        }
        // Boot's builder starts with the beans, and which of those a pool gets is up to task-decorators.
        TaskDecorator last = given.get(given.size() - 1);
        List<TaskDecorator> decoratorBeans =
                beans.getBeanProvider(TaskDecorator.class).stream().toList();
        boolean fromBeans = given.size() == 1
                && (decoratorBeans.contains(last)
                        || (decoratorBeans.size() > 1 && last instanceof CompositeTaskDecorator));
        return fromBeans ? null : last;
    }

    @Nullable
    ErrorHandler errorHandlerFor(String pool) {
        return callbacksFor(pool).errorHandler;
    }

    private Callbacks callbacksFor(String pool) {
        Callbacks callbacks = byPool.get(pool);
        if (callbacks == null) {
            callbacks = new Callbacks();
            if (pool.equals(declarations.defaultPool())) {
                configureExecutor(callbacks);
            } else if (pool.equals(declarations.defaultScheduler())) {
                configureScheduler(callbacks);
            }
            byPool.put(pool, callbacks);
        }
        return callbacks;
    }

    private boolean onVirtualThreads() {
        return Runtime.version().feature() >= 21
                && binder.bind("spring.threads.virtual.enabled", Boolean.class).orElseGet(() -> false);
    }

    @SuppressWarnings("serial")
    private void configureExecutor(Callbacks callbacks) {
        if (onVirtualThreads()) {
            beans.getBeanProvider(SimpleAsyncTaskExecutorBuilder.class)
                    .ifUnique(builder -> builder.configure(new SimpleAsyncTaskExecutor() {
                        @Override
                        public void setTaskDecorator(TaskDecorator decorator) {
                            callbacks.decorators.add(decorator);
                        }
                    }));
        } else {
            beans.getBeanProvider(ThreadPoolTaskExecutorBuilder.class)
                    .ifUnique(builder -> builder.configure(new ThreadPoolTaskExecutor() {
                        @Override
                        public void setTaskDecorator(TaskDecorator decorator) {
                            callbacks.decorators.add(decorator);
                        }
                    }));
        }
    }

    @SuppressWarnings("serial")
    private void configureScheduler(Callbacks callbacks) {
        if (onVirtualThreads()) {
            beans.getBeanProvider(SimpleAsyncTaskSchedulerBuilder.class)
                    .ifUnique(builder -> builder.configure(new SimpleAsyncTaskScheduler() {
                        @Override
                        public void setTaskDecorator(TaskDecorator decorator) {
                            callbacks.decorators.add(decorator);
                        }

                        @Override
                        public void setErrorHandler(ErrorHandler handler) {
                            callbacks.errorHandler = handler;
                        }
                    }));
        } else {
            beans.getBeanProvider(ThreadPoolTaskSchedulerBuilder.class)
                    .ifUnique(builder -> builder.configure(new ThreadPoolTaskScheduler() {
                        @Override
                        public void setTaskDecorator(TaskDecorator decorator) {
                            callbacks.decorators.add(decorator);
                        }

                        @Override
                        public void setErrorHandler(ErrorHandler handler) {
                            callbacks.errorHandler = handler;
                        }
                    }));
        }
    }

    void report() {
        DeclaredPool executor = declarations.pools().get(declarations.defaultPool());
        if (executor != null) {
            reportKeys("spring.task.execution", executor);
            reportCustomizers(
                    onVirtualThreads()
                            ? SimpleAsyncTaskExecutorCustomizer.class
                            : ThreadPoolTaskExecutorCustomizer.class,
                    "task decorator",
                    executor);
            if (onVirtualThreads() && !executor.builder().settings().isSet(Setting.KIND)) {
                log.warn(
                        "This service runs on virtual threads, but its default pool '{}' runs tasks on {} platform"
                                + " threads. Set {}.kind to virtual, with a max-size for as many tasks as may run at"
                                + " once, or set it to platform to confirm.",
                        executor.name(),
                        executor.builder().settings().maxSize(),
                        executor.property());
            }
        }
        DeclaredPool scheduler = declarations.pools().get(declarations.defaultScheduler());
        if (scheduler != null) {
            reportKeys("spring.task.scheduling", scheduler);
            reportCustomizers(
                    onVirtualThreads()
                            ? SimpleAsyncTaskSchedulerCustomizer.class
                            : ThreadPoolTaskSchedulerCustomizer.class,
                    "task decorator and error handler",
                    scheduler);
        }
    }

    private void reportKeys(String prefix, DeclaredPool pool) {
        List<String> keys =
                binder.bind(prefix, Bindable.mapOf(String.class, String.class)).orElseGet(Map::of).keySet().stream()
                        // A pool carries the context by itself, and the mode only says whether Boot defines its
                        // executor.
                        .filter(key -> !key.startsWith("propagate") && !key.equals("mode"))
                        .map(key -> prefix + "." + key)
                        .sorted()
                        .toList();
        if (!keys.isEmpty()) {
            log.warn(
                    "These settings do not apply to pool '{}', which has taken over their work: {}. Set their"
                            + " equivalents under {}.",
                    pool.name(),
                    String.join(", ", keys),
                    pool.property());
        }
    }

    private void reportCustomizers(Class<?> type, String applied, DeclaredPool pool) {
        for (String name : beans.getBeanNamesForType(type, true, false)) {
            log.info(
                    "Pool '{}' takes only the {} from {}. Write anything else that it sets under {}.",
                    pool.name(),
                    applied,
                    BeanDescription.of(name, beans),
                    pool.property());
        }
    }
}
