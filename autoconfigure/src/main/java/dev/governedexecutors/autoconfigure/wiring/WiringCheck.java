package dev.governedexecutors.autoconfigure.wiring;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.connections.ConnectionLimits;
import dev.governedexecutors.autoconfigure.settings.BeanDescription;
import dev.governedexecutors.autoconfigure.settings.Declarations;
import dev.governedexecutors.autoconfigure.settings.PoolNames;
import dev.governedexecutors.autoconfigure.settings.SettingFault;
import dev.governedexecutors.autoconfigure.settings.WrongSettingsException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.task.TaskExecutor;
import org.springframework.scheduling.annotation.AsyncConfigurer;

/** Stops start-up with the faults that show only once the beans exist, before the web server starts. */
final class WiringCheck implements SmartInitializingSingleton {
    private final Declarations declarations;
    private final ConfigurableListableBeanFactory beans;

    WiringCheck(Declarations declarations, ConfigurableListableBeanFactory beans) {
        this.declarations = declarations;
        this.beans = beans;
    }

    @Override
    public void afterSingletonsInstantiated() {
        AsyncNames names = AsyncNames.onceBeansExist(declarations, beans);
        List<SettingFault> faults = new ArrayList<>(names.faults());
        faults.addAll(new SchedulerNames(declarations, beans).faults());
        if (declarations.defaultPool() != null && names.asyncIsEnabled()) {
            for (String configurer : beans.getBeanNamesForType(AsyncConfigurer.class, true, false)) {
                overrideBy(configurer).ifPresent(faults::add);
            }
        }
        GovernedExecutors executors = beans.getBean(GovernedExecutors.class);
        // A pool that a test has replaced with a mock takes no connections.
        faults.addAll(new ConnectionLimits(declarations, beans)
                .faults(pool -> executors
                        .find(pool)
                        .map(running -> running.settings().maxSize())
                        .orElse(0)));
        Map<String, List<Method>> asyncMethods = names.methodsByExecutor();
        beans.getBean(AfterCommitListeners.class).check(asyncMethods);
        faults.addAll(
                beans.getBean(UngovernedCheck.class).run(new BootDefaults(declarations, beans, names, asyncMethods)));
        if (!faults.isEmpty()) {
            throw new WrongSettingsException(faults);
        }
    }

    private Optional<SettingFault> overrideBy(String configurer) {
        Object pool = beans.getBean(PoolNames.APPLICATION_EXECUTOR);
        Executor chosen = beans.getBean(configurer, AsyncConfigurer.class).getAsyncExecutor();
        String culprit = BeanDescription.of(configurer, beans);
        if (chosen != null) {
            return pool.equals(chosen)
                    ? Optional.empty()
                    : overridden(
                            culprit + ", an AsyncConfigurer that returns another executor",
                            "Remove its getAsyncExecutor method, or remove default-pool.");
        }
        try {
            String unique = beans.resolveNamedBean(TaskExecutor.class).getBeanName();
            return unique.equals(PoolNames.APPLICATION_EXECUTOR)
                    ? Optional.empty()
                    : overridden(
                            BeanDescription.of(unique, beans) + ", since " + culprit + " returns no executor",
                            "Return the pool from its getAsyncExecutor method, or remove default-pool.");
        } catch (NoSuchBeanDefinitionException e) {
            // With no single TaskExecutor, Spring takes the one named taskExecutor: the pool.
            return Optional.empty();
        }
    }

    private Optional<SettingFault> overridden(String by, String fix) {
        return Optional.of(declarations.fault("executors.default-pool", "would be overridden by " + by, fix));
    }
}
