package dev.governedexecutors.autoconfigure.internal.wiring;

import static dev.governedexecutors.autoconfigure.internal.settings.PoolNames.APPLICATION_EXECUTOR;
import static dev.governedexecutors.autoconfigure.internal.settings.PoolNames.ASYNC_FALLBACK;
import static dev.governedexecutors.autoconfigure.internal.settings.PoolNames.SCHEDULER;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.PoolKind;
import dev.governedexecutors.autoconfigure.internal.pools.DeclaredExecutor;
import dev.governedexecutors.autoconfigure.internal.scheduling.DeclaredScheduler;
import dev.governedexecutors.autoconfigure.internal.settings.BeanDescription;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.settings.DeclaredPool;
import dev.governedexecutors.autoconfigure.internal.settings.PlaceholderSources;
import dev.governedexecutors.autoconfigure.internal.settings.PoolNames;
import dev.governedexecutors.autoconfigure.internal.settings.SettingFault;
import dev.governedexecutors.autoconfigure.internal.settings.WrongSettingsException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.TaskExecutor;
import org.springframework.scheduling.annotation.AsyncConfigurer;

/**
 * Defines one bean a pool. It runs after all configuration classes, so no condition ever sees a pool and withdraws an
 * executor because of it, and before the factory post-processors, so that a test's can replace one. Those may add property
 * sources, so it then reads the settings again, and only that reading can stop start-up.
 */
final class PoolDefinitions implements BeanDefinitionRegistryPostProcessor {
    private static final String CONFIGURER = "governedExecutorsAsyncConfigurer";

    private final ConfigurableEnvironment environment;

    /** By pool. */
    private final Map<String, Shape> defined = new TreeMap<>();

    @SuppressWarnings("NullAway.Init")
    private DefaultListableBeanFactory beans;

    private boolean precompiled;
    private boolean replacedBoots;

    /** All that a pool's definition depends on. */
    private record Shape(String beanName, String beanClass) {
        static Shape of(DeclaredPool pool, Declarations declarations) {
            return new Shape(
                    pool.name().equals(declarations.defaultPool()) ? APPLICATION_EXECUTOR : pool.name(),
                    classOf(pool).getName());
        }

        /** Not {@code equals}: the JVM takes ten milliseconds to link its first one of a record. */
        boolean fits(DeclaredPool pool, Declarations declarations) {
            Shape needed = of(pool, declarations);
            return beanName.equals(needed.beanName) && beanClass.equals(needed.beanClass);
        }
    }

    PoolDefinitions(ConfigurableEnvironment environment) {
        this.environment = environment;
    }

    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
        beans = (DefaultListableBeanFactory) registry;
        findPrecompiled();
        if (!precompiled) {
            List<SettingFault> unused = defineAll(Declarations.bind(environment));
        }
        resolveByName();
    }

    /** The settings as they are in the end, with the definitions to match. */
    Declarations settle() {
        Declarations declarations = Declarations.bind(PlaceholderSources.addTo(environment, beans));
        Set<SettingFault> faults = new LinkedHashSet<>(declarations.faults());
        faults.addAll(precompiled ? changesSinceAot(declarations) : defineAll(declarations));
        faults.addAll(unknownDecorators(
                "executors.defaults.task-decorators", declarations.defaultDecorators(), declarations));
        for (DeclaredPool pool : declarations.pools().values()) {
            faults.addAll(unknownDecorators(pool.property("task-decorators"), pool.taskDecorators(), declarations));
        }
        WrongSettingsException.throwIfAny(faults);
        declarations.logWarnings();
        resolveByName();
        return declarations;
    }

    private void resolveByName() {
        Map<String, String> beanByInjectedName = new HashMap<>();
        defined.forEach((pool, shape) -> {
            beanByInjectedName.put(shape.beanName(), shape.beanName());
            PoolNames.of(pool).forEach(name -> beanByInjectedName.put(name, shape.beanName()));
        });
        NamedPoolResolver.install(beans, beanByInjectedName);
    }

    private List<SettingFault> defineAll(Declarations declarations) {
        for (String name : List.copyOf(defined.keySet())) {
            DeclaredPool pool = declarations.pools().get(name);
            if (pool == null || !requireNonNull(defined.get(name)).fits(pool, declarations)) {
                String bean = requireNonNull(defined.remove(name)).beanName();
                Stream.of(beans.getAliases(bean))
                        .filter(alias -> !alias.equals(ConfigurableApplicationContext.BOOTSTRAP_EXECUTOR_BEAN_NAME))
                        .forEach(beans::removeAlias);
                beans.removeBeanDefinition(bean);
            }
        }
        List<SettingFault> faults = new ArrayList<>();
        for (DeclaredPool pool : declarations.pools().values()) {
            if (!defined.containsKey(pool.name())) {
                faults.addAll(define(pool, declarations));
            }
        }
        keepPlainAsyncInPlace(declarations);
        serveIntegration(declarations.defaultScheduler());
        return faults;
    }

    /** Spring Integration's pollers and timers look their scheduler up by name, so the default one takes Boot's. */
    private void serveIntegration(@Nullable String defaultScheduler) {
        if (defaultScheduler == null || !defined.containsKey(defaultScheduler) || !BootDefaults.hasIntegration(beans)) {
            return;
        }
        if (beans.containsBeanDefinition(SCHEDULER) && BootDefaults.include(SCHEDULER, beans)) {
            beans.removeBeanDefinition(SCHEDULER);
        }
        if (!beans.isBeanNameInUse(SCHEDULER)) {
            beans.registerAlias(defaultScheduler, SCHEDULER);
            // As a fallback, it is injected unasked only where Boot's would have been the one candidate.
            ((AbstractBeanDefinition) beans.getBeanDefinition(defaultScheduler)).setDefaultCandidate(true);
        }
    }

    private List<SettingFault> define(DeclaredPool pool, Declarations declarations) {
        boolean isDefault = pool.name().equals(declarations.defaultPool());
        Set<String> names = new LinkedHashSet<>();
        if (isDefault) {
            // Boot cannot be made to back off: it may be forced to define its own, and default-pool may be set later.
            if (beans.containsBeanDefinition(APPLICATION_EXECUTOR)
                    && BootDefaults.include(APPLICATION_EXECUTOR, beans)) {
                beans.removeBeanDefinition(APPLICATION_EXECUTOR);
                replacedBoots = true;
            }
            names.addAll(List.of(APPLICATION_EXECUTOR, ASYNC_FALLBACK));
        }
        names.addAll(PoolNames.of(pool.name()));
        List<SettingFault> clashes = new ArrayList<>();
        for (String name : names) {
            if (PoolNames.reserved(name, isDefault)) {
                clashes.add(declarations.fault(
                        pool.property(),
                        "needs the bean name '" + name + "', which Spring puts to a use of its own",
                        "Rename the pool. To have it serve plain @Async, name it in executors.default-pool."));
            } else if (beans.isBeanNameInUse(name)) {
                clashes.add(taken(pool, name, declarations));
            }
        }
        if (clashes.isEmpty()) {
            Shape shape = Shape.of(pool, declarations);
            beans.registerBeanDefinition(shape.beanName(), definition(pool, isDefault && replacedBoots));
            names.stream().skip(1).forEach(alias -> beans.registerAlias(shape.beanName(), alias));
            defined.put(pool.name(), shape);
        }
        return clashes;
    }

    private static RootBeanDefinition definition(DeclaredPool pool, boolean unqualified) {
        RootBeanDefinition definition = new RootBeanDefinition(classOf(pool));
        definition.getConstructorArgumentValues().addIndexedArgumentValue(0, pool.name());
        definition
                .getConstructorArgumentValues()
                .addIndexedArgumentValue(1, new RuntimeBeanReference(PoolNames.FACTORY));
        // Injection heeds the first flag, and getBean(Class) the second.
        definition.setDefaultCandidate(unqualified);
        definition.setFallback(!unqualified);
        setLifetime(definition);
        return definition;
    }

    private static Class<?> classOf(DeclaredPool pool) {
        return pool.kind() == PoolKind.SCHEDULED ? DeclaredScheduler.class : DeclaredExecutor.class;
    }

    private static void setLifetime(BeanDefinition definition) {
        // Metrics, the endpoint and the drain need every pool, under lazy initialisation too.
        definition.setLazyInit(false);
        // Spring would infer close(), which has no time limit.
        definition.setDestroyMethodName("");
    }

    private SettingFault taken(DeclaredPool pool, String name, Declarations declarations) {
        String owner = BeanDescription.of(name, beans);
        return PoolNames.of(pool.name()).contains(name)
                ? declarations.fault(
                        pool.property(),
                        "needs the bean name '" + name + "', which is taken by " + owner,
                        "Rename the pool or that bean, or remove the bean if the pool replaces it.")
                : declarations.fault(
                        "executors.default-pool",
                        "would be overridden by " + owner,
                        "Remove or rename that bean, or remove default-pool.");
    }

    private void keepPlainAsyncInPlace(Declarations declarations) {
        if (declarations.defaultPool() != null) {
            if (namesOf(AsyncConfigurer.class).length == 0) {
                beans.registerBeanDefinition(CONFIGURER, new RootBeanDefinition(DefaultPoolConfigurer.class));
            }
        } else if (declarations.pools().size() == 1 && namesOf(TaskExecutor.class).length == 1) {
            RootBeanDefinition second = new RootBeanDefinition(NoDefaultExecutor.class);
            second.setDefaultCandidate(false);
            second.setFallback(true);
            beans.registerBeanDefinition(NoDefaultExecutor.NAME, second);
        }
    }

    private String[] namesOf(Class<?> type) {
        return BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false);
    }

    /** After AOT processing, the definitions are there already. */
    private void findPrecompiled() {
        for (String name : beans.getBeanDefinitionNames()) {
            BeanDefinition definition = beans.getBeanDefinition(name);
            String type = String.valueOf(definition.getBeanClassName());
            if (type.equals(DeclaredExecutor.class.getName()) || type.equals(DeclaredScheduler.class.getName())) {
                var argument = definition.getConstructorArgumentValues().getIndexedArgumentValue(0, null);
                defined.put(String.valueOf(requireNonNull(argument).getValue()), new Shape(name, type));
                // Generated code leaves out both, taking them for defaults.
                setLifetime(definition);
                precompiled = true;
            }
        }
    }

    private List<SettingFault> changesSinceAot(Declarations declarations) {
        String fix = "Run AOT processing again with these settings. Only the settings of a pool can change after it.";
        Set<String> declared = new TreeSet<>(declarations.pools().keySet());
        if (!declared.equals(defined.keySet())) {
            return List.of(declarations.fault(
                    "executors.pools", "declares " + declared + ", but AOT processing saw " + defined.keySet(), fix));
        }
        return declarations.pools().values().stream()
                .filter(pool -> !requireNonNull(defined.get(pool.name())).fits(pool, declarations))
                .map(pool -> declarations.fault(
                        pool.property(),
                        "has changed to or from scheduled, or to or from the default pool, since AOT processing",
                        fix))
                .toList();
    }

    private List<SettingFault> unknownDecorators(
            String property, @Nullable List<String> names, Declarations declarations) {
        List<SettingFault> faults = new ArrayList<>();
        for (String name : requireNonNullElse(names, List.<String>of())) {
            Class<?> type = beans.containsBean(name) ? beans.getType(name, false) : Void.class;
            if (type != null && !TaskDecorator.class.isAssignableFrom(type)) {
                String[] known = namesOf(TaskDecorator.class);
                faults.add(declarations.fault(
                        property,
                        "names '" + name + "', which is not a TaskDecorator bean",
                        known.length == 0
                                ? "Define that bean, or remove the name."
                                : "Use one of: " + String.join(", ", known) + "."));
            }
        }
        return faults;
    }
}
