package dev.governedexecutors.autoconfigure.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.autoconfigure.internal.pools.ExecutorUnwrapper;
import dev.governedexecutors.autoconfigure.internal.pools.PoolRegistry;
import dev.governedexecutors.autoconfigure.internal.pools.SubmissionScope;
import dev.governedexecutors.spi.Acceptance;
import dev.governedexecutors.spi.HostedPool;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.event.GenericApplicationListener;
import org.springframework.core.ResolvableType;
import org.springframework.transaction.event.TransactionalApplicationListener.SynchronizationCallback;
import org.springframework.transaction.event.TransactionalApplicationListenerMethodAdapter;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Admits the tasks of one {@code @Async} transactional listener. As a listener of the same events, it has each transaction
 * ask the pool before it commits. As the listener's callback, it tells the pool afterwards what was agreed.
 */
public final class ListenerAdmission implements GenericApplicationListener, SynchronizationCallback {
    /** Modulith's externalizers listen to every event, and pick theirs through this interface. */
    public static final String CONDITIONAL = "org.springframework.modulith.events.core.ConditionalEventListener";

    private final TransactionalApplicationListenerMethodAdapter listener;
    private final Supplier<Executor> executor;
    private final PoolRegistry registry;
    private final @Nullable Method supports;
    private final SubmissionScope reserved = new SubmissionScope(Acceptance.RESERVED, this::reached, null);
    private final SubmissionScope unasked = new SubmissionScope(Acceptance.FOLLOW_UP, this::reached, null);

    /** Weak, since the commit can still fail after the pool has agreed. */
    private final Set<ApplicationEvent> agreed =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private volatile @Nullable HostedPool pool;
    private volatile boolean lookedUp;

    ListenerAdmission(
            TransactionalApplicationListenerMethodAdapter listener,
            Supplier<Executor> executor,
            PoolRegistry registry) {
        this.listener = listener;
        this.executor = executor;
        this.registry = registry;
        this.supports = ClassUtils.getAllInterfacesAsSet(listener).stream()
                .filter(type -> type.getName().equals(CONDITIONAL))
                .map(type -> ClassUtils.getMethod(type, "supports", Object.class))
                .findFirst()
                .orElse(null);
    }

    @Override
    public boolean supportsEventType(ResolvableType type) {
        return listener.supportsEventType(type);
    }

    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        if (pool() == null) {
            return;
        }
        PendingEvents pending = BlockingCommitCheck.pendingEvents();
        if (pending == null && event.getSource() instanceof TransactionContext reactive) {
            pending = ReactiveCommitCheck.pendingEvents(reactive);
        }
        if (pending != null) {
            pending.add(this, event);
        }
    }

    private @Nullable HostedPool pool() {
        if (!lookedUp) {
            pool = ExecutorUnwrapper.poolBehind(executor.get());
            lookedUp = true;
        }
        return pool;
    }

    /** An executor that wraps a pool may not say so. The first task that comes through it does. */
    private void reached(String name) {
        if (pool() == null) {
            pool = registry.hostedPool(name);
        }
    }

    /** The pool to ask about this event. Null if the listener will pass it over, or if its pool is one that discards. */
    @Nullable
    HostedPool poolToAsk(ApplicationEvent event) {
        HostedPool known = requireNonNull(pool);
        RejectionPolicy policy = known.settings().rejectionPolicy();
        return policy != RejectionPolicy.DISCARD && policy != RejectionPolicy.DISCARD_OLDEST && willHandle(event)
                ? known
                : null;
    }

    private boolean willHandle(ApplicationEvent event) {
        Object payload = event instanceof PayloadApplicationEvent<?> carrier ? carrier.getPayload() : event;
        try {
            return listener.shouldHandle(event)
                    && (supports == null
                            || Boolean.TRUE.equals(ReflectionUtils.invokeMethod(supports, listener, payload)));
        } catch (RuntimeException tooEarly) {
            // A condition is written for after the commit, and must not fail one. Spring evaluates it again then.
            return false;
        }
    }

    void agreeTo(ApplicationEvent event) {
        agreed.add(event);
    }

    @Override
    public void preProcessEvent(ApplicationEvent event) {
        SubmissionScope.swap(agreed.remove(event) ? reserved : unasked);
    }

    @Override
    public void postProcessEvent(ApplicationEvent event, @Nullable Throwable failure) {
        SubmissionScope.swap(null);
    }
}
