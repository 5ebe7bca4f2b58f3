package dev.governedexecutors.autoconfigure.internal.wiring;

import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.settings.DeclaredPool;
import dev.governedexecutors.autoconfigure.internal.settings.PoolNames;
import dev.governedexecutors.autoconfigure.internal.settings.SettingFault;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanExpressionException;
import org.springframework.beans.factory.BeanNotOfRequiredTypeException;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.scheduling.SchedulingAwareRunnable;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.Task;

/** Has Spring find the scheduler that each {@code @Scheduled} method names, before it starts them. */
final class ScheduledCheck {
    private static final int MOST_NAMES_SHOWN = 20;

    private final Declarations declarations;
    private final ConfigurableListableBeanFactory beans;

    /** The tasks by the name that each gives, which is empty for a plain one. */
    private final Map<String, List<String>> tasks = new TreeMap<>();

    private final List<SettingFault> faults = new ArrayList<>();

    ScheduledCheck(Declarations declarations, ConfigurableListableBeanFactory beans) {
        this.declarations = declarations;
        this.beans = beans;
        beans.getBeansOfType(ScheduledAnnotationBeanPostProcessor.class, false, false).values().stream()
                .flatMap(processor -> processor.getScheduledTasks().stream())
                .map(ScheduledTask::getTask)
                .sorted(Comparator.comparing(Task::toString))
                .forEach(this::check);
    }

    List<SettingFault> faults() {
        return faults;
    }

    /** The tasks that name that bean, and the plain ones unless a pool takes those. */
    Stream<String> tasksOn(String bootsScheduler) {
        return Stream.of(bootsScheduler, "")
                .filter(name -> !name.isEmpty() || declarations.defaultScheduler() == null)
                .flatMap(name -> tasks.getOrDefault(name, List.of()).stream());
    }

    private void check(Task task) {
        String written = task.getRunnable() instanceof SchedulingAwareRunnable aware ? aware.getQualifier() : null;
        BiConsumer<String, String> report = (problem, fix) -> faults.add(
                new SettingFault("@Scheduled(scheduler = \"" + written + "\")", task.toString(), problem, fix));
        try {
            String name = requireNonNullElse(
                    written == null ? null : new EmbeddedValueResolver(beans).resolveStringValue(written), "");
            tasks.computeIfAbsent(name, unused -> new ArrayList<>()).add(task.toString());
            if (!name.isEmpty()
                    && !isBean(name, TaskScheduler.class)
                    && !isBean(name, ScheduledExecutorService.class)) {
                reportUnknown(name, report);
            }
        } catch (IllegalArgumentException | BeanExpressionException e) {
            report.accept("cannot be resolved: " + e.getMessage(), "Set the property, or correct the name.");
        }
    }

    private boolean isBean(String name, Class<?> type) {
        try {
            BeanFactoryAnnotationUtils.qualifiedBeanOfType(beans, type, name);
            return true;
        } catch (NoSuchBeanDefinitionException | BeanNotOfRequiredTypeException none) {
            return false;
        }
    }

    private void reportUnknown(String name, BiConsumer<String, String> report) {
        for (DeclaredPool pool : declarations.pools().values()) {
            if (PoolNames.of(pool.name()).contains(name)) {
                report.accept(
                        "names '" + name + "', which is a " + pool.kind() + " pool",
                        "Set " + pool.property() + ".kind to scheduled, or name a pool of that kind.");
                return;
            }
        }
        List<String> known = declarations.schedulers();
        report.accept(
                "names '" + name + "', which is neither a scheduled pool nor a scheduler bean",
                (known.isEmpty() || known.size() > MOST_NAMES_SHOWN
                                ? "Correct the name"
                                : "Use one of " + String.join(", ", known))
                        + ", or declare the pool under executors.pools with kind: scheduled.");
    }
}
