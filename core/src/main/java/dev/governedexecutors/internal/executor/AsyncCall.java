package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.CheckedSupplier;
import dev.governedexecutors.internal.concurrent.Action;
import dev.governedexecutors.internal.limiter.CallWait;
import dev.governedexecutors.internal.limiter.Slot;
import dev.governedexecutors.internal.limiter.Ticket.Delivery;
import dev.governedexecutors.internal.logging.Log;
import dev.governedexecutors.internal.queue.TaskOptions;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The ticket of a call that holds its slot until a stage completes. Its future is a task's, with that stage's result. */
final class AsyncCall extends Task {
    private final CallSlot slot;
    private final TaskFuture<?> future;
    private final CallEnd end;
    private @Nullable CallWait wait;
    private boolean began;

    AsyncCall(TaskFuture<?> future, TaskOptions options, CallEnd end) {
        super(future, options, true);
        this.slot = new CallSlot(CallSlot.NO_THREAD);
        this.future = future;
        this.end = end;
    }

    CallSlot slot() {
        return slot;
    }

    /** Before it is offered to the queue. It will start on another thread, in that context. */
    void prepareToWait(CallWait.Terms terms, CapturedContext context) {
        Runnable start = () -> Log.runGuarded(() -> startIn(context));
        wait = new CallWait(this, slot, new Action(Action.Kind.CALL, start), terms);
    }

    private void startIn(CapturedContext context) {

        try {
            boolean unused = context.call(() -> {
                start();
                return true;
            });
        } catch (Throwable thrown) {
            if (began) {
                throw thrown;
            }
            finish(null, thrown);
        }
    }

    /** Runs the body, which has its slot. */
    @SuppressWarnings("FutureReturnValueIgnored") // The result ends up in the call's own future.
    void start() {
        began = true;
        if (future.isDone()) {
            // It was cancelled or timed out on its way to this thread.
            finish(null, null);
            return;
        }
        try {
            CompletionStage<?> stage = runBody();
            if (stage instanceof HeldSlot.Awaited task) {
                // The slot has no outer one by now, so this shows only its own wait.
                HeldSlot.showWait(slot, new HeldSlot.Wait(task, HeldSlot.WaitKind.UNINTERRUPTIBLE));
            }
            if (stage instanceof ContextFuture<?> ours) {
                ours.whenCompleteUnbound(this::finish);
            } else {
                stage.whenComplete(this::finish);
            }
        } catch (Throwable thrown) {
            finish(null, thrown);
        }
    }

    private CompletionStage<?> runBody() throws Throwable {
        slot.enter(end.limiter(), HeldSlot.innermost());
        try {
            return (CompletionStage<?>) requireNonNull(
                    ((CheckedSupplier<?, ?>) future.original()).get(), "The body of callAsync returned no stage.");
        } finally {
            slot.leave();
        }
    }

    private void finish(@Nullable Object value, @Nullable Throwable thrown) {
        Throwable failure =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        future.setValue(value);
        if (end.release(slot, failure)) {
            try {
                publish();
            } finally {
                end.limiter().delivered();
            }
        }
    }

    private void publish() {
        while (true) {
            try {
                future.publish();
                return;
            } catch (OutOfMemoryError full) {
                Worker.pause();
            }
        }
    }

    @Override
    protected CallWait callWait() {
        return requireNonNull(wait);
    }

    @Override
    protected Delivery tryDeliver(Slot unused) {
        return Delivery.CALLBACKS;
    }
}
