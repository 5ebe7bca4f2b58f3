package dev.governedexecutors.autoconfigure.internal.async;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.autoconfigure.Governed;
import dev.governedexecutors.autoconfigure.internal.pools.ExecutorUnwrapper;
import dev.governedexecutors.autoconfigure.internal.pools.SubmissionScope;
import dev.governedexecutors.autoconfigure.internal.settings.SettingFault;
import dev.governedexecutors.autoconfigure.internal.settings.WrongSettingsException;
import dev.governedexecutors.spi.Acceptance;
import dev.governedexecutors.spi.HostedPool;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.core.MethodClassKey;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.scheduling.annotation.AnnotationAsyncExecutionInterceptor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncAnnotationBeanPostProcessor;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.ProxyAsyncConfiguration;
import org.springframework.scheduling.config.TaskManagementConfigUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Takes the place of Spring's advice for {@code @Async}, with the same look-up of executors and the same handler for
 * exceptions. It adds what a pool needs to know: the call's route, whether anyone would retry it, and that it failed.
 */
public final class AsyncInterceptor extends AnnotationAsyncExecutionInterceptor {
    /** Spring 6 has these, and we compile against Spring 7. */
    public static final String LISTENABLE_ADAPTER =
            "org.springframework.util.concurrent.CompletableToListenableFutureAdapter";

    private static final String LISTENABLE = "org.springframework.util.concurrent.ListenableFuture";

    private final ConfigurableListableBeanFactory beans;
    private final SingletonSupplier<Executor> plain;
    private final Map<MethodClassKey, Target> targets = new ConcurrentHashMap<>();

    /**
     * Where one method's calls go.
     *
     * @param direct the pool, if the calls need one of its views and so cannot go through the executor
     * @param scope what to submit within, unless the thread is in a scope already
     */
    private record Target(
            Method method,
            AsyncTaskExecutor executor,
            boolean governed,
            @Nullable HostedPool direct,
            @Nullable MethodRoute route,
            @Nullable SubmissionScope scope) {}

    AsyncInterceptor(ConfigurableListableBeanFactory beans) {
        super(null);
        this.beans = beans;
        Supplier<Optional<AsyncConfigurer>> configurer = () ->
                Optional.ofNullable(beans.getBeanProvider(AsyncConfigurer.class).getIfAvailable());
        this.plain = new SingletonSupplier<>(
                () -> configurer.get().map(AsyncConfigurer::getAsyncExecutor).orElse(null),
                () -> getDefaultExecutor(beans));
        configure(
                plain,
                () -> configurer
                        .get()
                        .map(AsyncConfigurer::getAsyncUncaughtExceptionHandler)
                        .orElse(null));
        setBeanFactory(beans);
    }

    /** As Spring does: the method's annotation, else that of the class that declares it. */
    public static @Nullable Async asyncOf(Method method) {
        Async async = AnnotatedElementUtils.findMergedAnnotation(method, Async.class);
        return async != null
                ? async
                : AnnotatedElementUtils.findMergedAnnotation(method.getDeclaringClass(), Async.class);
    }

    /** Whether {@code @EnableAsync} has put proxies in place, whose advice this replaces. */
    public boolean isInUse() {
        return beans.getBeanNamesForType(ProxyAsyncConfiguration.class, true, false).length > 0;
    }

    /** Whether {@code @Async} has an effect, by any means. */
    public boolean asyncIsEnabled() {
        return beans.containsBean(TaskManagementConfigUtils.ASYNC_EXECUTION_ASPECT_BEAN_NAME)
                || beans.getBeanNamesForType(AsyncAnnotationBeanPostProcessor.class, true, false).length > 0;
    }

    /** The name in the method's {@code @Async}, with its placeholders resolved. Null for a plain one. */
    public @Nullable String nameIn(Method method) {
        String written = getExecutorQualifier(method);
        String name = written == null ? null : new EmbeddedValueResolver(beans).resolveStringValue(written);
        return StringUtils.hasLength(name) ? name : null;
    }

    /** The executor that has that name, or that serves plain {@code @Async}, as Spring finds it. */
    public Executor executorNamed(@Nullable String name) {
        return name == null ? plain.obtain() : requireNonNull(findQualifiedExecutor(beans, name));
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) {
        Target target = targetOf(call);
        Thread caller = Thread.currentThread();
        Callable<Object> task = () -> run(call, target, caller);
        if (target.scope() == null || SubmissionScope.current() != null) {
            return submit(task, target, call);
        }
        SubmissionScope.swap(target.scope());
        try {
            return submit(task, target, call);
        } finally {
            SubmissionScope.swap(null);
        }
    }

    private Target targetOf(MethodInvocation call) {
        Class<?> type = call.getThis() == null ? null : AopUtils.getTargetClass(call.getThis());
        MethodClassKey key = new MethodClassKey(call.getMethod(), type);
        Target target = targets.get(key);
        if (target == null) {
            // Not computeIfAbsent: finding the executor may create beans, which may call this one.
            target = find(BridgeMethodResolver.getMostSpecificMethod(call.getMethod(), type));
            targets.put(key, target);
        }
        return target;
    }

    private Target find(Method method) {
        Executor executor = executorNamed(nameIn(method));
        HostedPool pool = ExecutorUnwrapper.poolBehind(executor);
        MethodRoute route = routesTasksOf(method, executor) ? new MethodRoute(method, beans) : null;
        // Start-up has checked this, unless the bean's class could not be known until now.
        List<SettingFault> faults = route == null ? List.of() : route.faultsOn(executor);
        WrongSettingsException.throwIfAny(faults);
        boolean needsView = route != null
                || isListenable(method)
                || (!(executor instanceof AsyncTaskExecutor) && !AopUtils.isAopProxy(executor));
        return new Target(
                method,
                requireNonNull(determineAsyncExecutor(method)),
                pool != null,
                needsView && executor instanceof PoolView ? pool : null,
                route,
                Listeners.scopeFor(method));
    }

    /** On a method that is also {@link Governed}, the route may be meant for the call alone. */
    private static boolean routesTasksOf(Method method, @Nullable Executor executor) {
        boolean governed = AnnotatedElementUtils.hasAnnotation(method, Governed.class)
                || AnnotatedElementUtils.hasAnnotation(method.getDeclaringClass(), Governed.class);
        return MethodRoute.isOn(method) && (!governed || executor instanceof PoolView);
    }

    private static boolean isListenable(Method method) {
        return method.getReturnType().getName().equals(LISTENABLE);
    }

    private @Nullable Object submit(Callable<Object> task, Target target, MethodInvocation call) {
        Class<?> returned = target.method().getReturnType();
        HostedPool pool = target.direct();
        if (pool == null) {
            return doSubmit(task, target.executor(), returned);
        }
        SubmissionScope scope = SubmissionScope.current();
        PoolView view = pool.view(
                scope == null ? Acceptance.ORDINARY : scope.acceptance(), returned == CompletableFuture.class);
        PoolView routed = target.route() == null ? view : target.route().applyTo(view, call.getArguments());
        return isListenable(target.method())
                ? asListenable(routed.submit(task))
                : doSubmit(task, new ViewExecutor(routed), returned);
    }

    private Object asListenable(CompletableFuture<?> future) {
        Class<?> adapter = ClassUtils.resolveClassName(LISTENABLE_ADAPTER, beans.getBeanClassLoader());
        return BeanUtils.instantiateClass(
                requireNonNull(ClassUtils.getConstructorIfAvailable(adapter, CompletableFuture.class)), future);
    }

    private @Nullable Object run(MethodInvocation call, Target target, Thread caller) throws Exception {
        try {
            return call.proceed() instanceof Future<?> future ? future.get() : null;
        } catch (Throwable thrown) {
            Throwable failure =
                    thrown instanceof ExecutionException ? requireNonNullElse(thrown.getCause(), thrown) : thrown;
            // Another executor may have run it inside the caller's own task, which has not failed.
            if (target.governed() || Thread.currentThread() != caller) {
                GovernedExecutor.markCurrentTaskFailed(failure);
            }
            handleError(failure, target.method(), call.getArguments());
            return null;
        }
    }

    private record ViewExecutor(PoolView view) implements AsyncTaskExecutor {
        @Override
        public void execute(Runnable task) {
            view.execute(task);
        }

        @Override
        public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
            return view.submit(task);
        }

        @Override
        public <T extends @Nullable Object> CompletableFuture<T> submitCompletable(Callable<T> task) {
            return view.submit(task);
        }
    }
}
