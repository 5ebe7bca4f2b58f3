package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.CheckedSupplier;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.Refusal;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.internal.concurrent.Padded;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.concurrent.TimeLimitedSubmission;
import dev.governedexecutors.internal.limiter.Admission;
import dev.governedexecutors.internal.limiter.Admission.Simple;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.Ticket;
import dev.governedexecutors.internal.limiter.WhenFull;
import dev.governedexecutors.internal.queue.TaskOptions;
import dev.governedexecutors.spi.Acceptance;
import dev.governedexecutors.spi.HostedPool;
import dev.governedexecutors.spi.Permit;
import dev.governedexecutors.spi.PoolHost;
import dev.governedexecutors.spi.Terms;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** A pool, or a view of it: turns what users pass in into tasks for the limiter. */
class Submitter extends Padded implements PoolView {
    private final Parts parts;
    private final Limiter limiter;
    private final TaskOptions viewOptions;

    /** What every task gets in place of its submitter's context, if anything. */
    private final @Nullable CapturedContext fixed;

    private final boolean completionExceptions;

    /**
     * What all views of one pool share.
     *
     * @param policy chooses what to do when the pool is full
     * @param inline for tests: whether tasks run on their submitters
     */
    record Parts(
            PoolContext pool,
            PoolHost host,
            TaskInvoker invoker,
            ThreadSource threads,
            RejectionHandler rejections,
            Calls calls,
            BiFunction<Ticket, TaskOptions, WhenFull> policy,
            @Nullable String tenantMdcKey,
            boolean inline) {}

    Submitter(Parts parts) {
        this(parts, TaskOptions.NONE, null, false);
    }

    private Submitter(Parts parts, TaskOptions options, @Nullable CapturedContext fixed, boolean completionExceptions) {
        this.parts = parts;
        this.limiter = parts.pool().limiter();
        this.viewOptions = options;
        this.fixed = fixed;
        this.completionExceptions = completionExceptions;
    }

    final RejectionHandler rejections() {
        return parts.rejections();
    }

    @Override
    public void execute(Runnable task) {
        boolean continuation = Continuations.include(requireNonNull(task, "task"));
        TaskOptions options = unlessFull(options(parts.host().termsFor(task), continuation));
        admit(new Task(task, options), options, continuation, true, Ticker.NEVER);
    }

    @Override
    public boolean tryExecute(Runnable task) {
        boolean continuation = Continuations.include(requireNonNull(task, "task"));
        TaskOptions options = options(parts.host().termsFor(task), continuation);
        return (!options.isPlain() || limiter.refuseIfStillFull() == null)
                && admit(new Task(task, options), options, continuation, false, Ticker.NEVER);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
        return submit(
                task, true, null, task instanceof TimeLimitedSubmission<?> limited ? limited.nanos() : Ticker.NEVER);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result) {
        return submit(task, false, result, Ticker.NEVER);
    }

    private <T extends @Nullable Object> CompletableFuture<T> submit(
            Object task, boolean callable, @Nullable T result, long patience) {
        Terms terms = parts.host().termsFor(requireNonNull(task, "task"));
        TaskOptions options = unlessFull(options(terms, false));
        TaskFuture<T> future = completionExceptions
                ? new TaskFuture.Wrapping<>(parts.pool(), task, callable, result, options)
                : new TaskFuture<>(parts.pool(), task, callable, result, options, Task::new);
        admit(future.ticket(), options, false, true, patience);
        Consumer<CompletableFuture<?>> watcher = terms == null ? null : terms.watcher();
        if (watcher != null) {
            watcher.accept(future);
        }
        return future;
    }

    @Override
    public <T extends @Nullable Object, X extends Throwable> T call(CheckedSupplier<T, X> body) throws X {
        return parts.calls().call(body, callOptions(requireNonNull(body, "body")));
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> callAsync(
            CheckedSupplier<? extends CompletionStage<T>, ?> body) {
        return parts.calls()
                .callAsync(
                        body,
                        callOptions(requireNonNull(body, "body")),
                        () -> fixed != null ? fixed : parts.invoker().capture(true));
    }

    final Permit acquire() {
        return parts.calls().acquire(callOptions(this));
    }

    /** Of the host's terms, only the deadline applies to a call. */
    private TaskOptions callOptions(Object body) {
        if (fixed != null) {
            return viewOptions;
        }
        Terms terms = parts.host().termsFor(body);
        Duration deadline = terms == null ? null : terms.deadline();
        TaskOptions options = withTenantFromMdc();
        return deadline == null ? options : options.withDeadline(Ticker.nanos(deadline));
    }

    private boolean admit(Task task, TaskOptions options, boolean continuation, boolean withPolicy, long patience) {
        if (fixed != null) {
            parts.invoker().prepare(task, fixed);
        } else if (continuation) {
            parts.invoker().prepareContinuation(task);
        } else {
            parts.invoker().prepare(task);
        }
        Admission answer = parts.inline() && !options.longLived()
                ? limiter.admitToCaller(task, options)
                : limiter.admit(task, options, policy(withPolicy));
        if (answer != Simple.ACCEPTED) {
            return parts.rejections().handle(task, answer, withPolicy, patience);
        }
        parts.threads().accepted(task);
        return true;
    }

    private BiFunction<Ticket, TaskOptions, WhenFull> policy(boolean withPolicy) {
        if (!withPolicy) {
            return (task, options) -> WhenFull.REFUSE_QUIETLY;
        }
        // On its caller a task is not decorated, so it would see the caller's values and not those of the view.
        return fixed != null && fixed.decorators() != null ? parts.rejections()::chooseOffCaller : parts.policy();
    }

    /** Throws from as near the caller as it can: a stack trace is paid for by the frame. */
    private TaskOptions unlessFull(TaskOptions options) {
        Refusal refusal = options.isPlain() && limiter.settings().policy() == RejectionPolicy.ABORT
                ? limiter.refuseIfStillFull()
                : null;
        if (refusal != null) {
            throw parts.pool().exceptionFor(refusal);
        }
        return options;
    }

    /** The submitting thread gives a task its tenant and its deadline only if the task is that thread's own. */
    private TaskOptions options(@Nullable Terms terms, boolean continuation) {
        boolean own = fixed == null && !continuation;
        TaskOptions options = own ? withTenantFromMdc() : viewOptions;
        boolean ordinary = options.acceptance() == Acceptance.ORDINARY;
        if (ordinary
                && (terms == null || mayBeAwaited(terms.acceptance()))
                && parts.calls().mayWaitFor(continuation)) {
            options = options.withAcceptance(Acceptance.IMMEDIATE);
        }
        if (terms == null && ordinary) {
            return options;
        }
        options = options.withAcceptance(parts.rejections()
                .resolve(
                        terms != null && options.acceptance() == Acceptance.ORDINARY
                                ? terms.acceptance()
                                : options.acceptance()));
        Duration deadline = terms == null || !own || options.followUp() ? null : terms.deadline();
        return deadline == null ? options : options.withDeadline(Ticker.nanos(deadline));
    }

    private static boolean mayBeAwaited(Acceptance acceptance) {
        return acceptance == Acceptance.ORDINARY || acceptance == Acceptance.UNDROPPABLE;
    }

    private TaskOptions withTenantFromMdc() {
        String mdcKey = parts.tenantMdcKey();
        String tenant = mdcKey == null || viewOptions.tenant() != null ? null : MDC.get(mdcKey);
        return tenant == null ? viewOptions : viewOptions.withTenant(tenant);
    }

    private Submitter with(TaskOptions options) {
        return new Submitter(parts, options, fixed, completionExceptions);
    }

    /** See {@link HostedPool#view}. */
    public PoolView view(Acceptance acceptance, boolean wrapsFailures) {
        return new Submitter(parts, viewOptions.withAcceptance(acceptance), fixed, wrapsFailures);
    }

    @Override
    public PoolView withCurrentContext() {
        return new Submitter(parts, withTenantFromMdc(), parts.invoker().capture(true), completionExceptions);
    }

    @Override
    public PoolView withDeadline(Duration deadline) {
        return with(viewOptions.withDeadline(Ticker.nanos(deadline)));
    }

    @Override
    public PoolView withKey(Object key) {
        return with(viewOptions.withKey(requireNonNull(key, "key")));
    }

    @Override
    public PoolView withPriority(int priority) {
        return with(viewOptions.withPriority(priority));
    }

    @Override
    public PoolView withTenant(Object tenant) {
        return with(viewOptions.withTenant(requireNonNull(tenant, "tenant").toString()));
    }

    @Override
    public PoolView longLived() {
        return with(viewOptions.withAcceptance(Acceptance.LONG_LIVED));
    }
}
