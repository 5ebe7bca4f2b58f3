package dev.governedexecutors.autoconfigure.internal.scheduling;

import static org.springframework.scheduling.config.TaskSchedulerRouter.DEFAULT_TASK_SCHEDULER_BEAN_NAME;

import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.autoconfigure.internal.settings.BeanDescription;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.settings.PoolNames;
import dev.governedexecutors.autoconfigure.internal.settings.SettingFault;
import dev.governedexecutors.autoconfigure.internal.settings.WrongSettingsException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.Ordered;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.concurrent.ConcurrentTaskScheduler;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.scheduling.config.TaskManagementConfigUtils;
import org.springframework.scheduling.config.TaskSchedulerRouter;

/**
 * Sends a {@code @Scheduled} method to the pool that it names, and a plain one to {@code default-scheduler} or else to
 * where it would go with no pools. Bean flags cannot do that: Spring takes any {@code TaskScheduler} before the
 * application's {@code ScheduledExecutorService}, and ignores names once a configurer has set a scheduler.
 */
public final class ScheduledRouting
        implements SchedulingConfigurer, Ordered, SmartInitializingSingleton, DisposableBean {
    private static final String LAST_CONFIGURER = "governedExecutorsScheduledRoutingAgain";

    private final Declarations declarations;
    private final ConfigurableListableBeanFactory beans;
    private volatile @Nullable ScheduledExecutorService lastResort;

    public ScheduledRouting(Declarations declarations, ConfigurableListableBeanFactory beans) {
        this.declarations = declarations;
        this.beans = beans;
    }

    /** First, since a configurer may schedule tasks at once. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    /** And last, since one may set a scheduler. Spring lists a registered singleton after every defined bean. */
    @Override
    public void afterSingletonsInstantiated() {
        SchedulingConfigurer unordered = registrar -> configureTasks(registrar);
        beans.registerSingleton(LAST_CONFIGURER, unordered);
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar registrar) {
        TaskScheduler before = Objects.requireNonNull(registrar.getScheduler());
        if (declarations.schedulers().isEmpty() || before instanceof PoolRouter) {
            return;
        }
        boolean configured = before.getClass() != TaskSchedulerRouter.class;
        String defaultScheduler = declarations.defaultScheduler();
        if (configured && defaultScheduler != null && !before.equals(beans.getBean(defaultScheduler))) {
            throw new WrongSettingsException(List.of(overridden()));
        }
        Set<String> poolNames = declarations.schedulers().stream()
                .flatMap(pool -> PoolNames.of(pool).stream())
                .collect(Collectors.toSet());
        PoolRouter router = new PoolRouter(
                before,
                name -> poolNames.contains(name) ? beans.getBean(name, TaskScheduler.class) : before,
                () -> defaultScheduler != null
                        ? beans.getBean(defaultScheduler, TaskScheduler.class)
                        : configured ? before : asWithoutPools(before));
        router.setBeanFactory(beans);
        registrar.setTaskScheduler(router);
    }

    private SettingFault overridden() {
        String suspects = Arrays.stream(beans.getBeanNamesForType(SchedulingConfigurer.class))
                .filter(name -> !name.equals(LAST_CONFIGURER) && !beans.isTypeMatch(name, ScheduledRouting.class))
                .map(name -> BeanDescription.of(name, beans))
                .collect(Collectors.joining(" or "));
        return declarations.fault(
                "executors.default-scheduler",
                "would be overridden by the scheduler that is set by "
                        + (suspects.isEmpty() ? "the application" : suspects),
                "Remove the call to setScheduler or setTaskScheduler, or remove default-scheduler.");
    }

    /** Spring's order: a TaskScheduler, else a ScheduledExecutorService, else a thread of its own. */
    private TaskScheduler asWithoutPools(TaskScheduler springs) {
        List<String> schedulers = otherThanPools(TaskScheduler.class);
        if (!schedulers.isEmpty()) {
            // Among several, the pools stand back as fallbacks.
            return schedulers.size() == 1 ? use(schedulers.get(0), TaskScheduler.class) : springs;
        }
        String own = ownExecutor();
        if (own != null) {
            return new ConcurrentTaskScheduler(use(own, ScheduledExecutorService.class));
        }
        ScheduledExecutorService local = Executors.newSingleThreadScheduledExecutor();
        lastResort = local;
        return new ConcurrentTaskScheduler(local);
    }

    private @Nullable String ownExecutor() {
        List<String> executors = otherThanPools(ScheduledExecutorService.class);
        if (executors.size() < 2) {
            return executors.isEmpty() ? null : executors.get(0);
        }
        try {
            return beans.resolveNamedBean(ScheduledExecutorService.class).getBeanName();
        } catch (NoUniqueBeanDefinitionException several) {
            return beans.containsBean(DEFAULT_TASK_SCHEDULER_BEAN_NAME) ? DEFAULT_TASK_SCHEDULER_BEAN_NAME : null;
        }
    }

    private List<String> otherThanPools(Class<?> type) {
        return Arrays.stream(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type))
                .filter(name -> !isDeclaredPool(name))
                .toList();
    }

    /** A scheduler built in a bean method is no TaskScheduler, and Spring treats it as the application's own. */
    private boolean isDeclaredPool(String name) {
        return beans.isTypeMatch(name, GovernedScheduler.class) && beans.isTypeMatch(name, TaskScheduler.class);
    }

    /** The dependency has the schedules cancelled before their scheduler is destroyed. */
    private <T> T use(String name, Class<T> type) {
        beans.registerDependentBean(name, TaskManagementConfigUtils.SCHEDULED_ANNOTATION_PROCESSOR_BEAN_NAME);
        return beans.getBean(name, type);
    }

    @Override
    public void destroy() {
        ScheduledExecutorService local = lastResort;
        if (local != null) {
            local.shutdownNow();
        }
    }
}
