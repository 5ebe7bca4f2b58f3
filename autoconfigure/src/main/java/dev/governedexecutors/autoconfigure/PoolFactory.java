package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.Setting;
import dev.governedexecutors.autoconfigure.connections.ConnectionBudget;
import dev.governedexecutors.autoconfigure.connections.ConnectionLimits;
import dev.governedexecutors.autoconfigure.settings.Declarations;
import dev.governedexecutors.autoconfigure.settings.DeclaredPool;
import dev.governedexecutors.autoconfigure.settings.PoolDefaults;
import dev.governedexecutors.spi.PoolHost;
import dev.governedexecutors.spi.ThreadContext;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.CompositeTaskDecorator;
import org.springframework.util.ClassUtils;

/** Starts the pool behind a bean. */
final class PoolFactory {
    private static final Logger log = LoggerFactory.getLogger(PoolFactory.class);

    // By name, since the class needs an optional library.
    private static final String CONTEXT_DECORATOR =
            "org.springframework.core.task.support.ContextPropagatingTaskDecorator";

    private final Declarations declarations;
    private final GovernedExecutors executors;
    private final ConfigurableListableBeanFactory beans;
    private final ObjectProvider<TaskDecorator> decorators;
    private final ObjectProvider<ThreadContext> context;

    PoolFactory(
            Declarations declarations,
            GovernedExecutors executors,
            ConfigurableListableBeanFactory beans,
            ObjectProvider<TaskDecorator> decorators,
            ObjectProvider<ThreadContext> context) {
        this.declarations = declarations;
        this.executors = executors;
        this.beans = beans;
        this.decorators = decorators;
        this.context = context;
    }

    GovernedExecutor start(String name) {
        DeclaredPool declared = Objects.requireNonNull(declarations.pools().get(name), name);
        GovernedExecutor pool = new ConnectionLimits(declarations, beans)
                .builder(declared)
                .host(new SpringHost(
                        beans.getBeanClassLoader(),
                        context.getIfAvailable(),
                        decorator(declared.taskDecorators()),
                        declarations.inline(),
                        beans.getBean(ConnectionBudget.class)))
                .build();
        executors.add(pool);
        log.info("{}", describe(pool.settings()));
        return pool;
    }

    /** For a pool that application code makes. */
    PoolBuilder builder(String name) {
        PoolDefaults defaults = beans.getBean(PoolDefaults.class);
        PoolHost application = new SpringHost(
                beans.getBeanClassLoader(),
                context.getIfAvailable(),
                decorator(defaults.taskDecorators()),
                declarations.inline());
        return defaults.builder(name).host(application).onBuilt(pool -> {
            executors.register(pool);
            log.info("{}", describe(pool.settings()));
        });
    }

    /** The scheduled pool that {@link #start} gave for that name. */
    GovernedScheduler startedScheduler(String name) {
        return (GovernedScheduler) executors.find(name).orElseThrow();
    }

    /** What the pool's bean submits through. */
    PoolView viewOf(GovernedExecutor pool) {
        return RequestView.of(
                pool,
                beans.getBean(RequestDeadlines.class),
                Objects.requireNonNull(declarations.pools().get(pool.name())).deadlineHeader(),
                beans.getBeanProvider(TaskWatcher.class).getIfAvailable());
    }

    private @Nullable UnaryOperator<Runnable> decorator(@Nullable List<String> names) {
        List<TaskDecorator> chosen = names != null
                ? names.stream()
                        .distinct()
                        .map(name -> beans.getBean(name, TaskDecorator.class))
                        .toList()
                : decorators
                        .orderedStream()
                        .filter(each -> !ClassUtils.getUserClass(each).getName().equals(CONTEXT_DECORATOR))
                        .toList();
        return chosen.isEmpty() ? null : new CompositeTaskDecorator(chosen)::decorate;
    }

    private String describe(PoolSettings settings) {
        StringBuilder line = new StringBuilder("Pool '" + settings.name() + "' is ready: " + settings.kind());
        for (Setting setting :
                List.of(Setting.MAX_SIZE, Setting.CORE_SIZE, Setting.QUEUE_CAPACITY, Setting.REJECTION_POLICY)) {
            line.append(", ").append(setting.key()).append(' ').append(settings.text(setting));
        }
        if (!settings.maxWait().equals(PoolSettings.NONE)) {
            line.append(", max-wait ").append(settings.text(Setting.MAX_WAIT));
        }
        line.append('.');
        if (declarations.inline()) {
            line.append(
                    " Its tasks run on their callers, without those limits: executors.inline is on, which is for tests.");
        }
        if (settings.name().equals(declarations.defaultPool())) {
            line.append(" It is the default pool.");
        }
        if (settings.name().equals(declarations.defaultScheduler())) {
            line.append(" It is the default scheduler.");
        }
        if (settings.kind() == PoolKind.PLATFORM
                && !settings.isSet(Setting.GROWTH)
                && settings.coreSize() > 0
                && settings.coreSize() < settings.maxSize()) {
            line.append(" It grows to " + settings.maxSize()
                    + " threads before it queues, whereas Spring's pool stays at "
                    + settings.coreSize() + " until its queue is full. Set growth to threads-first to confirm that,"
                    + " or to queue-first for Spring's order.");
        }
        return line.toString();
    }
}
