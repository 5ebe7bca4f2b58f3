package dev.governedexecutors.autoconfigure.internal.pools;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.Setting;
import dev.governedexecutors.autoconfigure.internal.connections.ConnectionBudget;
import dev.governedexecutors.autoconfigure.internal.connections.ConnectionLimits;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.settings.DeclaredPool;
import dev.governedexecutors.autoconfigure.internal.settings.PoolDefaults;
import dev.governedexecutors.spi.HostedPool;
import dev.governedexecutors.spi.ThreadContext;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.task.TaskDecorator;
import org.springframework.util.ClassUtils;
import org.springframework.util.ErrorHandler;

/** Builds pools for an application context. */
public final class PoolFactory implements SmartInitializingSingleton {
    private static final Logger log = LoggerFactory.getLogger(PoolFactory.class);

    // By name, since the class needs an optional library.
    private static final String CONTEXT_DECORATOR =
            "org.springframework.core.task.support.ContextPropagatingTaskDecorator";

    private static final String WEBFLUX_DISPATCHER = "webHandler";

    private final Declarations declarations;
    private final PoolRegistry registry;
    private final ConfigurableListableBeanFactory beans;
    private final ObjectProvider<TaskDecorator> decoratorBeans;
    private final BootsConfiguration boots;
    private final ParkedThreads parked;
    private final @Nullable ThreadContext context;
    private final Queue<Decorators> ofDeclaredPools = new ConcurrentLinkedQueue<>();

    PoolFactory(
            Declarations declarations,
            PoolRegistry registry,
            ConfigurableListableBeanFactory beans,
            ObjectProvider<TaskDecorator> decoratorBeans,
            BootsConfiguration boots,
            ParkedThreads parked,
            @Nullable ThreadContext context) {
        this.declarations = declarations;
        this.registry = registry;
        this.beans = beans;
        this.decoratorBeans = decoratorBeans;
        this.boots = boots;
        this.parked = parked;
        this.context = context;
    }

    /** Starts a declared pool, unless the parent context has it already. */
    public HostedPool start(String name) {
        DeclaredPool declared = requireNonNull(declarations.pools().get(name), name);
        HostedPool inherited = registry.inherited(declared);
        if (inherited != null) {
            registry.add(inherited);
            return inherited;
        }
        Decorators decorators = new Decorators(
                () -> Stream.concat(decorators(declared.taskDecorators()), Stream.ofNullable(boots.decoratorFor(name)))
                        .filter(decorator -> declared.taskDecorators() != null || !carriesOnlyContext(decorator))
                        .distinct()
                        .toList());
        ofDeclaredPools.add(decorators);
        SpringHost.Declaration declaration = new SpringHost.Declaration(
                beans.getBean(ConnectionBudget.class), declared.deadlineHeader(), requestsOf(name));
        HostedPool pool = (HostedPool) new ConnectionLimits(declarations, beans)
                .builder(declared)
                .host(host(name, decorators, declaration))
                .build();
        registry.add(pool);
        log.info("{}", describe(pool.settings()));
        return pool;
    }

    private SpringHost.Requests requestsOf(String pool) {
        if (declarations.requests().stream().noneMatch(rule -> pool.equals(rule.pool()))) {
            return SpringHost.Requests.NONE;
        }
        return beans.containsBean(WEBFLUX_DISPATCHER) ? SpringHost.Requests.REACTIVE : SpringHost.Requests.SERVLET;
    }

    /** What the application gave Boot's scheduler for its errors, if this pool takes that scheduler's place. */
    public @Nullable ErrorHandler errorHandlerFor(String name) {
        return boots.errorHandlerFor(name);
    }

    /** For a pool that application code makes. */
    PoolBuilder builder(String name) {
        PoolDefaults defaults = beans.getBean(PoolDefaults.class);
        Decorators decorators =
                new Decorators(() -> decorators(defaults.taskDecorators()).toList());
        return defaults.builder(name).host(host(name, decorators, null)).onBuilt(pool -> {
            registry.register(pool);
            log.info("{}", describe(pool.settings()));
        });
    }

    private SpringHost host(String name, Decorators decorators, SpringHost.@Nullable Declaration declaration) {
        return new SpringHost(
                name,
                beans.getBeanClassLoader(),
                context,
                decorators,
                declarations.inline(),
                parked,
                ApplicationPackages.of(beans),
                declaration);
    }

    private Stream<TaskDecorator> decorators(@Nullable List<String> names) {
        return names != null
                ? names.stream().map(name -> beans.getBean(name, TaskDecorator.class))
                : decoratorBeans.orderedStream().filter(decorator -> !carriesOnlyContext(decorator));
    }

    private static boolean carriesOnlyContext(TaskDecorator decorator) {
        return ClassUtils.getUserClass(decorator).getName().equals(CONTEXT_DECORATOR);
    }

    /** A decorator that cannot be created stops start-up, and none has to be created while the context closes. */
    @Override
    public void afterSingletonsInstantiated() {
        ofDeclaredPools.forEach(Decorators::composite);
        boots.report();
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
