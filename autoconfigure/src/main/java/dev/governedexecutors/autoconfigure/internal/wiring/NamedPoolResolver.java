package dev.governedexecutors.autoconfigure.internal.wiring;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedTaskExecutor;
import dev.governedexecutors.autoconfigure.GovernedTaskScheduler;
import dev.governedexecutors.autoconfigure.internal.settings.PoolNames;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.config.BeanDefinitionHolder;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.beans.factory.support.AutowireCandidateResolver;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.annotation.ContextAnnotationAutowireCandidateResolver;
import org.springframework.scheduling.TaskScheduler;

/**
 * Lets the name of a parameter or field stand for a {@code @Qualifier}. Pools are not default candidates, which keeps
 * them from unqualified injection but would also keep them from injection by name.
 */
final class NamedPoolResolver extends ContextAnnotationAutowireCandidateResolver {
    private final Map<String, String> beanByInjectedName;
    private final Set<String> poolBeans;
    private final DefaultListableBeanFactory beans;

    private NamedPoolResolver(DefaultListableBeanFactory beans, Map<String, String> beanByInjectedName) {
        this.beans = beans;
        this.beanByInjectedName = beanByInjectedName;
        this.poolBeans = Set.copyOf(beanByInjectedName.values());
    }

    /** Leaves another library's resolver in place; pools then need their {@code @Qualifier}. */
    static void install(DefaultListableBeanFactory beans, Map<String, String> beanByInjectedName) {
        Class<?> present = beans.getAutowireCandidateResolver().getClass();
        if (!beanByInjectedName.isEmpty()
                && (present == ContextAnnotationAutowireCandidateResolver.class
                        || present == NamedPoolResolver.class)) {
            beans.setAutowireCandidateResolver(new NamedPoolResolver(beans, beanByInjectedName));
        }
    }

    @Override
    public boolean isAutowireCandidate(BeanDefinitionHolder candidate, DependencyDescriptor point) {
        Class<?> type = point.getDependencyType();
        if ((Executor.class.isAssignableFrom(type) || type == TaskScheduler.class)
                && type.isAssignableFrom(GovernedTaskScheduler.class)
                && !hasQualifier(point)) {
            String named = beanByInjectedName.get(point.getDependencyName());
            // A scheduler that happens to be called as a pool of another kind is not asking for that pool.
            if (named != null
                    && (type.isAssignableFrom(GovernedTaskExecutor.class) || beans.isTypeMatch(named, type))) {
                return named.equals(candidate.getBeanName());
            }
            if (poolBeans.contains(candidate.getBeanName()) && collects(point, candidate.getBeanName())) {
                return true;
            }
        }
        return super.isAutowireCandidate(candidate, point);
    }

    private static boolean collects(DependencyDescriptor point, String poolBean) {
        Field field = point.getField();
        Class<?> declared = field != null
                ? field.getType()
                : Objects.requireNonNull(point.getMethodParameter()).getParameterType();
        if (GovernedExecutor.class.isAssignableFrom(point.getDependencyType())) {
            // A collection of these can only mean the pools, unlike one of executors in general.
            return Collection.class.isAssignableFrom(declared) || declared == Map.class;
        }
        // Boot's JPA and WebSocket support take their executor from such a map, by this key.
        return declared == Map.class && poolBean.equals(PoolNames.APPLICATION_EXECUTOR);
    }

    @Override
    public AutowireCandidateResolver cloneIfNecessary() {
        // The copy is for another bean factory, which has no such pools.
        return new ContextAnnotationAutowireCandidateResolver();
    }
}
