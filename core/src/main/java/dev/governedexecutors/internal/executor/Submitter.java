package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.PoolView;
import dev.governedexecutors.Refusal;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.internal.concurrent.Padded;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.concurrent.TimeLimitedSubmission;
import dev.governedexecutors.internal.limiter.Admission;
import dev.governedexecutors.internal.limiter.Admission.Simple;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.WhenFull;
import dev.governedexecutors.internal.queue.TaskOptions;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** A pool, or a view of it: turns what users pass in into tasks for the limiter. */
class Submitter extends Padded implements PoolView {
    private final Parts parts;
    private final Limiter limiter;
    private final TaskOptions viewOptions;

    /**
     * What all views of one pool share.
     *
     * @param policy chooses what to do when the pool is full
     * @param inline for tests: whether tasks run on their submitters
     */
    record Parts(
            PoolContext pool,
            TaskInvoker invoker,
            ThreadSource threads,
            RejectionHandler rejections,
            Function<TaskOptions, WhenFull> policy,
            boolean inline) {}

    Submitter(Parts parts, TaskOptions options) {
        this.parts = parts;
        this.limiter = parts.pool().limiter();
        this.viewOptions = options;
    }

    @Override
    public void execute(Runnable task) {
        requireNonNull(task, "task");
        TaskOptions options = optionsUnlessFull();
        admit(new Task(task, options), options, true, Ticker.NEVER);
    }

    @Override
    public boolean tryExecute(Runnable task) {
        requireNonNull(task, "task");
        TaskOptions options = options();
        return (!options.isPlain() || limiter.refuseIfStillFull() == null)
                && admit(new Task(task, options), options, false, Ticker.NEVER);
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
        requireNonNull(task, "task");
        TaskOptions options = optionsUnlessFull();
        TaskFuture<T> future = new TaskFuture<>(parts.pool(), task, callable, result, options, Task::new);
        admit(future.ticket(), options, true, patience);
        return future;
    }

    private boolean admit(Task task, TaskOptions options, boolean withPolicy, long patience) {
        parts.invoker().prepare(task);
        Admission answer = parts.inline() && !options.longLived()
                ? limiter.admitToCaller(task, options)
                : limiter.admit(task, options, withPolicy ? parts.policy() : any -> WhenFull.REFUSE_QUIETLY);
        if (answer != Simple.ACCEPTED) {
            return parts.rejections().handle(task, answer, withPolicy, patience);
        }
        parts.threads().accepted(task);
        return true;
    }

    /** Throws from as near the caller as it can: a stack trace is paid for by the frame. */
    private TaskOptions optionsUnlessFull() {
        TaskOptions options = options();
        Refusal refusal = options.isPlain() && limiter.settings().policy() == RejectionPolicy.ABORT
                ? limiter.refuseIfStillFull()
                : null;
        if (refusal != null) {
            throw parts.pool().exceptionFor(refusal);
        }
        return options;
    }

    private TaskOptions options() {
        String mdcKey = limiter.settings().tenantMdcKey();
        String tenant = mdcKey == null || viewOptions.tenant() != null ? null : MDC.get(mdcKey);
        return tenant == null ? viewOptions : viewOptions.withTenant(tenant);
    }

    @Override
    public PoolView withDeadline(Duration deadline) {
        return new Submitter(parts, viewOptions.withDeadline(Ticker.nanos(deadline)));
    }

    @Override
    public PoolView withKey(Object key) {
        return new Submitter(parts, viewOptions.withKey(requireNonNull(key, "key")));
    }

    @Override
    public PoolView withPriority(int priority) {
        return new Submitter(parts, viewOptions.withPriority(priority));
    }

    @Override
    public PoolView withTenant(Object tenant) {
        return new Submitter(
                parts, viewOptions.withTenant(requireNonNull(tenant, "tenant").toString()));
    }

    @Override
    public PoolView longLived() {
        return new Submitter(parts, viewOptions.asLongLived());
    }
}
