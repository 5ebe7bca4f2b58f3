package dev.governedexecutors.autoconfigure.internal.governed;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.PoolView;
import dev.governedexecutors.autoconfigure.Governed;
import dev.governedexecutors.autoconfigure.internal.async.AsyncInterceptor;
import dev.governedexecutors.autoconfigure.internal.async.MethodRoute;
import dev.governedexecutors.autoconfigure.internal.settings.SettingFault;
import dev.governedexecutors.autoconfigure.internal.settings.WrongSettingsException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Makes each invocation of one bean's {@link Governed} methods a call, in the way that suits the method's result. */
final class GovernedInterceptor implements MethodInterceptor {
    private static final boolean REACTOR =
            ClassUtils.isPresent("reactor.core.publisher.Mono", GovernedInterceptor.class.getClassLoader());

    private final GovernedMethods methods;
    private final ConfigurableListableBeanFactory beans;
    private final Map<Method, Target> targets = new ConcurrentHashMap<>();

    /** Holds a slot for an invocation. */
    interface Style {
        @Nullable
        Object invoke(PoolView pool, MethodInvocation call) throws Throwable;
    }

    /** @param pool null if a test has put a mock in its place */
    private record Target(@Nullable PoolView pool, @Nullable MethodRoute route, Style style) {}

    GovernedInterceptor(GovernedMethods methods, ConfigurableListableBeanFactory beans) {
        this.methods = methods;
        this.beans = beans;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Target target = targets.get(call.getMethod());
        if (target == null) {
            // Not computeIfAbsent: finding the pool may create beans, which may call this one.
            target = find(call.getMethod());
            targets.put(call.getMethod(), target);
        }
        PoolView pool = target.pool();
        if (pool == null) {
            return call.proceed();
        }
        return target.style()
                .invoke(target.route() == null ? pool : target.route().applyTo(pool, call.getArguments()), call);
    }

    private Target find(Method invoked) {
        Governed annotation = requireNonNull(methods.annotationOf(invoked));
        Method method = methods.specific(invoked);
        GovernedCheck check = new GovernedCheck(beans);
        // Start-up has checked this, unless the bean's class could not be known until now.
        List<SettingFault> faults = check.faultsOf(method, annotation);
        WrongSettingsException.throwIfAny(faults);
        return new Target(
                check.poolOf(annotation),
                MethodRoute.isOn(method) ? new MethodRoute(method, beans) : null,
                styleOf(method));
    }

    private static Style styleOf(Method method) {
        if (CompletionStage.class.isAssignableFrom(method.getReturnType())) {
            return AsyncInterceptor.asyncOf(method) == null
                    ? GovernedInterceptor::callAsync
                    : GovernedInterceptor::callAndAwait;
        }
        Style reactive = REACTOR ? ReactiveCalls.styleOf(method) : null;
        return reactive != null ? reactive : GovernedInterceptor::call;
    }

    @SuppressWarnings("NullAway") // A result may be null.
    private static @Nullable Object call(PoolView pool, MethodInvocation call) throws Throwable {
        return pool.call(call::proceed);
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // The pool reports a null stage.
    private static Object callAsync(PoolView pool, MethodInvocation call) {
        return pool.callAsync(() -> (CompletionStage<Object>) call.proceed());
    }

    /** The body of an {@code @Async} method may block, and has a thread of its own that would wait for the stage anyway. */
    @SuppressWarnings("NullAway") // A result may be null.
    private static @Nullable Object callAndAwait(PoolView pool, MethodInvocation call) throws Throwable {
        return pool.call(() -> {
            Object result = call.proceed();
            if (result instanceof Future<?> future) {
                future.get();
            }
            return result;
        });
    }
}
