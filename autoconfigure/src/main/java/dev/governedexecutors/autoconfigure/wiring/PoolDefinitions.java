package dev.governedexecutors.autoconfigure.wiring;

import static dev.governedexecutors.autoconfigure.settings.PoolNames.APPLICATION_EXECUTOR;
import static dev.governedexecutors.autoconfigure.settings.PoolNames.ASYNC_FALLBACK;

import dev.governedexecutors.PoolKind;
import dev.governedexecutors.autoconfigure.GovernedTaskExecutor;
import dev.governedexecutors.autoconfigure.GovernedTaskScheduler;
import dev.governedexecutors.autoconfigure.settings.BeanDescription;
import dev.governedexecutors.autoconfigure.settings.Declarations;
import dev.governedexecutors.autoconfigure.settings.DeclaredPool;
import dev.governedexecutors.autoconfigure.settings.PoolNames;
import dev.governedexecutors.autoconfigure.settings.SettingFault;
import dev.governedexecutors.autoconfigure.settings.WrongSettingsException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.core.env.Environment;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.TaskExecutor;
import org.springframework.scheduling.annotation.AsyncConfigurer;

/**
 * Defines one bean a pool, or stops start-up with every fault that shows before any bean exists. It runs after all
 * configuration classes, so no condition ever sees a pool and withdraws an executor because of it.
 */
final class PoolDefinitions implements BeanDefinitionRegistryPostProcessor {
    private final Declarations declarations;
    private final Environment environment;
    private final List<SettingFault> faults = new ArrayList<>();

    PoolDefinitions(Declarations declarations, Environment environment) {
        this.declarations = declarations;
        this.environment = environment;
    }

    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
        DefaultListableBeanFactory beans = (DefaultListableBeanFactory) registry;
        faults.addAll(declarations.faults());
        Map<String, String> precompiled = poolsByBeanName(beans);
        if (precompiled.isEmpty()) {
            declarations.pools().values().forEach(pool -> define(pool, beans));
            keepPlainAsyncInPlace(beans);
        } else {
            checkSameAsDeclared(precompiled, beans);
            // Generated code leaves out both, taking them for defaults.
            precompiled.keySet().forEach(name -> setLifetime(beans.getBeanDefinition(name)));
        }
        Map<String, String> beanByInjectedName = new HashMap<>();
        poolsByBeanName(beans).forEach((bean, pool) -> {
            beanByInjectedName.put(bean, bean);
            PoolNames.of(pool).forEach(name -> beanByInjectedName.put(name, bean));
        });
        NamedPoolResolver.install(beans, beanByInjectedName);
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        declarations.pools().values().forEach(pool -> checkDecorators(pool, beans));
        if (!faults.isEmpty()) {
            // On their own these wait for WiringCheck, since the executor that one names may yet be registered.
            faults.addAll(AsyncNames.beforeBeansExist(declarations, beans, environment)
                    .faults());
            throw new WrongSettingsException(faults);
        }
    }

    private void define(DeclaredPool pool, DefaultListableBeanFactory beans) {
        boolean isDefault = pool.name().equals(declarations.defaultPool());
        boolean replacesBoots = isDefault && removeBootsExecutor(beans);
        Set<String> names = new LinkedHashSet<>();
        if (isDefault) {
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
                clashes.add(taken(pool, name, beans));
            }
        }
        faults.addAll(clashes);
        if (clashes.isEmpty()) {
            String beanName = names.iterator().next();
            beans.registerBeanDefinition(beanName, definition(pool, replacesBoots));
            names.stream().skip(1).forEach(alias -> beans.registerAlias(beanName, alias));
        }
    }

    private static RootBeanDefinition definition(DeclaredPool pool, boolean unqualified) {
        RootBeanDefinition definition = new RootBeanDefinition(beanClass(pool));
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

    private static Class<?> beanClass(DeclaredPool pool) {
        return pool.kind() == PoolKind.SCHEDULED ? GovernedTaskScheduler.class : GovernedTaskExecutor.class;
    }

    private static void setLifetime(BeanDefinition definition) {
        // Metrics, the endpoint and the drain need every pool, under lazy initialisation too.
        definition.setLazyInit(false);
        // Spring would infer close(), which has no time limit.
        definition.setDestroyMethodName("");
    }

    private static boolean removeBootsExecutor(DefaultListableBeanFactory beans) {
        boolean boots = beans.containsBeanDefinition(APPLICATION_EXECUTOR)
                && beans.getBeanDefinition(APPLICATION_EXECUTOR) instanceof AnnotatedBeanDefinition annotated
                && annotated
                        .getMetadata()
                        .getClassName()
                        .startsWith(TaskExecutionAutoConfiguration.class.getPackageName() + ".");
        if (boots) {
            beans.removeBeanDefinition(APPLICATION_EXECUTOR);
        }
        return boots;
    }

    private SettingFault taken(DeclaredPool pool, String name, DefaultListableBeanFactory beans) {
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

    private void keepPlainAsyncInPlace(DefaultListableBeanFactory beans) {
        if (declarations.defaultPool() != null) {
            if (namesOf(AsyncConfigurer.class, beans).length == 0) {
                beans.registerBeanDefinition(
                        "governedExecutorsAsyncConfigurer", new RootBeanDefinition(DefaultPoolConfigurer.class));
            }
        } else if (declarations.pools().size() == 1 && namesOf(TaskExecutor.class, beans).length == 1) {
            RootBeanDefinition second = new RootBeanDefinition(NoDefaultExecutor.class);
            second.setDefaultCandidate(false);
            second.setFallback(true);
            beans.registerBeanDefinition("governedExecutorsNoDefaultExecutor", second);
        }
    }

    private static String[] namesOf(Class<?> type, DefaultListableBeanFactory beans) {
        return BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false);
    }

    private static Map<String, String> poolsByBeanName(DefaultListableBeanFactory beans) {
        Map<String, String> pools = new TreeMap<>();
        for (String name : beans.getBeanDefinitionNames()) {
            BeanDefinition definition = beans.getBeanDefinition(name);
            if (GovernedTaskExecutor.class.getName().equals(definition.getBeanClassName())
                    || GovernedTaskScheduler.class.getName().equals(definition.getBeanClassName())) {
                var argument = definition.getConstructorArgumentValues().getIndexedArgumentValue(0, null);
                pools.put(name, String.valueOf(Objects.requireNonNull(argument).getValue()));
            }
        }
        return pools;
    }

    private void checkSameAsDeclared(Map<String, String> precompiled, DefaultListableBeanFactory beans) {
        String fix = "Run AOT processing again with these settings. Only the settings of a pool can change after it.";
        Set<String> built = new TreeSet<>(precompiled.values());
        Set<String> declared = new TreeSet<>(declarations.pools().keySet());
        if (!built.equals(declared)) {
            faults.add(declarations.fault(
                    "executors.pools", "declares " + declared + ", but AOT processing saw " + built, fix));
        }
        precompiled.forEach((bean, name) -> {
            DeclaredPool pool = declarations.pools().get(name);
            if (pool != null
                    && !beanClass(pool)
                            .getName()
                            .equals(beans.getBeanDefinition(bean).getBeanClassName())) {
                faults.add(declarations.fault(
                        pool.property("kind"), "has changed to or from scheduled since AOT processing", fix));
            }
        });
        if (!Objects.equals(precompiled.get(APPLICATION_EXECUTOR), declarations.defaultPool())) {
            faults.add(declarations.fault("executors.default-pool", "is not what AOT processing saw", fix));
        }
    }

    private void checkDecorators(DeclaredPool pool, ConfigurableListableBeanFactory beans) {
        for (String name : Objects.requireNonNullElse(pool.taskDecorators(), List.<String>of())) {
            Class<?> type = beans.containsBean(name) ? beans.getType(name, false) : Void.class;
            if (type != null && !TaskDecorator.class.isAssignableFrom(type)) {
                String[] known =
                        BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, TaskDecorator.class, true, false);
                SettingFault fault = declarations.fault(
                        pool.property("task-decorators"),
                        "names '" + name + "', which is not a TaskDecorator bean",
                        known.length == 0
                                ? "Define that bean, or remove the name."
                                : "Use one of: " + String.join(", ", known) + ".");
                // Every pool that takes the list from executors.defaults finds the same fault.
                if (!faults.contains(fault)) {
                    faults.add(fault);
                }
            }
        }
    }
}
