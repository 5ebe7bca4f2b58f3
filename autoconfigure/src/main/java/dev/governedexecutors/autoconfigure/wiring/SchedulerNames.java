package dev.governedexecutors.autoconfigure.wiring;

import dev.governedexecutors.autoconfigure.settings.Declarations;
import dev.governedexecutors.autoconfigure.settings.DeclaredPool;
import dev.governedexecutors.autoconfigure.settings.PoolNames;
import dev.governedexecutors.autoconfigure.settings.SettingFault;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.BeanNotOfRequiredTypeException;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.scheduling.SchedulingAwareRunnable;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.scheduling.config.Task;
import org.springframework.util.StringUtils;

/** Checks each {@code @Scheduled(scheduler = "name")}, once Spring has found the methods and before it starts them. */
final class SchedulerNames {
    private static final int MOST_NAMES_SHOWN = 20;

    private final Declarations declarations;
    private final ConfigurableListableBeanFactory beans;

    SchedulerNames(Declarations declarations, ConfigurableListableBeanFactory beans) {
        this.declarations = declarations;
        this.beans = beans;
    }

    List<SettingFault> faults() {
        return beans.getBeansOfType(ScheduledAnnotationBeanPostProcessor.class, false, false).values().stream()
                .flatMap(processor -> processor.getScheduledTasks().stream())
                .flatMap(scheduled -> check(scheduled.getTask()).stream())
                .distinct()
                .sorted(Comparator.comparing(SettingFault::toString))
                .toList();
    }

    private Optional<SettingFault> check(Task task) {
        String written = task.getRunnable() instanceof SchedulingAwareRunnable aware ? aware.getQualifier() : null;
        if (!StringUtils.hasLength(written)) {
            return Optional.empty();
        }
        String name;
        try {
            name = new EmbeddedValueResolver(beans).resolveStringValue(written);
        } catch (IllegalArgumentException | BeansException e) {
            return fault(
                    task, written, "cannot be resolved: " + e.getMessage(), "Set the property, or correct the name.");
        }
        if (!StringUtils.hasLength(name)
                || isBean(name, TaskScheduler.class)
                || isBean(name, ScheduledExecutorService.class)) {
            return Optional.empty();
        }
        for (DeclaredPool pool : declarations.pools().values()) {
            if (PoolNames.of(pool.name()).contains(name)) {
                return fault(
                        task,
                        written,
                        "names '" + name + "', which is a " + pool.kind() + " pool",
                        "Set " + pool.property() + ".kind to scheduled, or name a pool of that kind.");
            }
        }
        List<String> known = declarations.schedulers();
        return fault(
                task,
                written,
                "names '" + name + "', which is neither a scheduled pool nor a scheduler bean",
                (known.isEmpty() || known.size() > MOST_NAMES_SHOWN
                                ? "Correct the name"
                                : "Use one of " + String.join(", ", known))
                        + ", or declare the pool under executors.pools with kind: scheduled.");
    }

    private boolean isBean(String name, Class<?> type) {
        try {
            BeanFactoryAnnotationUtils.qualifiedBeanOfType(beans, type, name);
            return true;
        } catch (NoSuchBeanDefinitionException | BeanNotOfRequiredTypeException none) {
            return false;
        }
    }

    private static Optional<SettingFault> fault(Task task, String written, String problem, String fix) {
        return Optional.of(
                new SettingFault("@Scheduled(scheduler = \"" + written + "\")", task.toString(), problem, fix));
    }
}
