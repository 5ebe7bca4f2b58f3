package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.internal.limiter.Loss;
import dev.governedexecutors.internal.limiter.Slot;
import dev.governedexecutors.internal.limiter.Ticket;
import dev.governedexecutors.internal.logging.Log;
import dev.governedexecutors.internal.queue.TaskOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** A ticket for work that runs on a pool's thread. This is the only object that {@code execute} allocates: 64 bytes. */
class Task extends Ticket {
    /** The wrapper that an {@link ExecutorCompletionService} submits. Cancelling it would strand the future inside. */
    private static final Class<?> COMPLETION_WRAPPER = completionWrapper();

    /** The {@link Runnable} as it was passed in, or a {@link TaskFuture}. Null once done. */
    private @Nullable Object work;

    /** What {@link TaskInvoker#prepare} captured. */
    private @Nullable Object context;

    Task(Object work, TaskOptions options) {
        this(work, options, false);
    }

    Task(Object work, TaskOptions options, boolean call) {
        super(options, call);
        this.work = work;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private static Class<?> completionWrapper() {
        List<Runnable> submitted = new ArrayList<>();
        new ExecutorCompletionService<String>(submitted::add).submit(new Thread(), "");
        return submitted.get(0).getClass();
    }

    final Object work() {
        return requireNonNull(work);
    }

    final @Nullable TaskFuture<?> future() {
        return work instanceof TaskFuture<?> future ? future : null;
    }

    /** What the submitter passed in: a Runnable or a Callable. */
    final Object original() {
        return work instanceof TaskFuture<?> future ? future.original() : work();
    }

    /** What {@code shutdownNow} returns for it. */
    Runnable asUnstarted() {
        return work instanceof TaskFuture<?> future && future.isCallable()
                ? new FutureTask<>((Callable<?>) future.original())
                : (Runnable) original();
    }

    final @Nullable Object context() {
        return context;
    }

    final void setContext(@Nullable Object captured) {
        context = captured;
    }

    /** On its thread, when the body has returned or thrown that. */
    void afterRun(@Nullable Throwable thrown) {}

    /** Outside the lock: fails a task that the limiter has refused, for a submitter that is not to get an exception. */
    final void discard(Loss loss) {
        Runnable notice = lossNotice();
        decide(loss);
        clear();
        if (notice != null) {
            notice.run();
        }
    }

    @Override
    protected boolean isDroppable() {
        Object original = original();
        return super.isDroppable()
                && !(original instanceof CompletableFuture.AsynchronousCompletionTask)
                && !Continuations.isCoroutine(original)
                && original.getClass() != COMPLETION_WRAPPER;
    }

    /** Ends every future that stands for the task. */
    @Override
    protected final @Nullable Runnable lossNotice() {
        TaskFuture<?> ours = future();
        if (!(original() instanceof Future<?> theirs)) {
            return ours == null ? null : ours::publish;
        }
        return () -> {
            Log.runGuarded(() -> theirs.cancel(false));
            if (ours != null) {
                ours.publish();
            }
        };
    }

    @Override
    protected final boolean hasCallbacks() {
        return original() instanceof Future || (work instanceof TaskFuture<?> future && future.hasStages());
    }

    @Override
    protected final void prefetch() {
        super.prefetch();
        if (work instanceof TaskFuture<?> future) {
            future.prefetch();
        }
    }

    @Override
    protected final void decide(Object result) {
        if (work instanceof TaskFuture<?> future) {
            future.decide(result);
        }
    }

    @Override
    protected Delivery tryDeliver(Slot slot) {
        return work instanceof TaskFuture<?> future
                ? future.tryPublishQuietly(((ThreadSlot) slot).completer())
                : Delivery.DONE;
    }

    @Override
    protected final void clear() {
        if (work instanceof TaskFuture<?> future) {
            future.forgetBody();
        }
        work = null;
        context = null;
    }
}
