package dev.governedexecutors.autoconfigure.wiring;

import dev.governedexecutors.autoconfigure.settings.BeanDescription;
import dev.governedexecutors.autoconfigure.settings.Declarations;
import dev.governedexecutors.autoconfigure.settings.PoolNames;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.scheduling.SchedulingAwareRunnable;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.scheduling.config.Task;
import org.springframework.util.StringUtils;

/** The executor and the scheduler that Boot defines unasked, and what would send work to them. It creates no bean. */
final class BootDefaults {
    private static final String HANDLER = "org.springframework.web.bind.annotation.RequestMapping";
    private static final Set<String> RUN_BY_MVC = Set.of(
            Callable.class.getName(),
            "org.springframework.web.context.request.async.WebAsyncTask",
            "org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody");

    private final Declarations declarations;
    private final ConfigurableListableBeanFactory beans;
    private final AsyncNames async;
    private final Map<String, List<Method>> asyncMethodsByExecutor;

    BootDefaults(
            Declarations declarations,
            ConfigurableListableBeanFactory beans,
            AsyncNames async,
            Map<String, List<Method>> asyncMethodsByExecutor) {
        this.declarations = declarations;
        this.beans = beans;
        this.async = async;
        this.asyncMethodsByExecutor = asyncMethodsByExecutor;
    }

    boolean include(String bean) {
        return definedBy(bean).startsWith(TaskExecutionAutoConfiguration.class.getPackageName() + ".");
    }

    /** What uses that bean and how to move it to a pool, or nothing if it stands idle. */
    Optional<String> useOf(String bean) {
        boolean executor = bean.equals(PoolNames.APPLICATION_EXECUTOR);
        return Stream.of(
                        asyncMethodsByExecutor.getOrDefault(bean, List.of()).stream()
                                .map(BootDefaults::place),
                        executor ? asyncHandlers() : scheduledTasks(bean),
                        // Boot's own beans take it whether or not they will have work for it.
                        Arrays.stream(beans.getDependentBeans(bean))
                                .filter(user -> !definedBy(user).startsWith("org.springframework."))
                                .map(user -> BeanDescription.of(user, beans)))
                .flatMap(users -> users)
                .findFirst()
                .map(user -> "It is Boot's default, and " + user + " uses it. Name a pool in executors."
                        + (executor ? "default-pool" : "default-scheduler") + " to take over its work.");
    }

    private Stream<String> asyncHandlers() {
        return async.methods()
                .filter(method -> runByMvc(ResolvableType.forMethodReturnType(method)))
                .filter(method -> MergedAnnotations.from(method, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY)
                        .isPresent(HANDLER))
                .map(BootDefaults::place);
    }

    private static boolean runByMvc(ResolvableType result) {
        String type = result.toClass().getName();
        return RUN_BY_MVC.contains(type)
                || (type.equals("org.springframework.http.ResponseEntity") && runByMvc(result.getGeneric()));
    }

    private Stream<String> scheduledTasks(String scheduler) {
        return beans.getBeansOfType(ScheduledAnnotationBeanPostProcessor.class, false, false).values().stream()
                .flatMap(processor -> processor.getScheduledTasks().stream())
                .map(scheduled -> scheduled.getTask())
                .filter(task -> {
                    String named =
                            task.getRunnable() instanceof SchedulingAwareRunnable aware ? aware.getQualifier() : null;
                    return StringUtils.hasLength(named)
                            ? named.equals(scheduler)
                            : declarations.defaultScheduler() == null;
                })
                .map(Task::toString);
    }

    private static String place(Method method) {
        return method.getDeclaringClass().getName() + "." + method.getName();
    }

    /** The class that holds the bean's factory method, or else the bean's own. */
    private String definedBy(String bean) {
        Class<?> type = beans.containsBean(bean) ? beans.getType(bean, false) : null;
        if (beans.containsBeanDefinition(bean)
                && beans.getMergedBeanDefinition(bean) instanceof RootBeanDefinition definition) {
            Method factory = definition.getResolvedFactoryMethod();
            type = factory != null ? factory.getDeclaringClass() : type;
        }
        return type == null ? "" : type.getName();
    }
}
