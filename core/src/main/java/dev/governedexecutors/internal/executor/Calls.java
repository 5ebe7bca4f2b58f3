package dev.governedexecutors.internal.executor;

import dev.governedexecutors.CheckedSupplier;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Admission;
import dev.governedexecutors.internal.limiter.Admission.Simple;
import dev.governedexecutors.internal.limiter.CallWait;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.LimiterView;
import dev.governedexecutors.internal.limiter.Loss;
import dev.governedexecutors.internal.limiter.RefusalDetails.Shortage;
import dev.governedexecutors.internal.limiter.WhenFull;
import dev.governedexecutors.internal.queue.TaskOptions;
import dev.governedexecutors.internal.settings.EffectiveSettings;
import dev.governedexecutors.spi.HostedPool;
import dev.governedexecutors.spi.Parking;
import dev.governedexecutors.spi.Permit;
import dev.governedexecutors.spi.PoolHost;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs work in a pool's slots without moving it to the pool's threads. */
final class Calls {
    /** How long a call waits at most, if its pool says nothing. */
    private static final long DEFAULT_PATIENCE = TimeUnit.SECONDS.toNanos(1);

    private final PoolContext pool;
    private final Limiter limiter;
    private final PoolHost host;
    private final RejectionHandler rejections;
    private final CallEnd end;

    /** Spares each task the looks in {@link #mayWaitFor}. A thread that works for a call has seen it set. */
    private boolean hadCalls;

    Calls(PoolContext pool, PoolHost host, TaskInvoker invoker, RejectionHandler rejections) {
        this.pool = pool;
        this.limiter = pool.limiter();
        this.host = host;
        this.rejections = rejections;
        this.end = new CallEnd(limiter, invoker);
    }

    <T extends @Nullable Object, X extends Throwable> T call(CheckedSupplier<T, X> body, TaskOptions options) throws X {
        checkKindOnFirstCall();
        HeldSlot last = HeldSlot.innermostOrSpare();
        HeldSlot held = last != null && last.isInUse() ? last : null;
        if (HeldSlot.holds(held, limiter, options.key())) {
            return body.get();
        }
        CallSlot slot = held == null && last instanceof CallSlot spare ? spare : new CallSlot(Thread.currentThread());
        if (!limiter.tryStart(slot.ticketFor(options), options, slot)) {
            // Never the spare, since this thread may run callbacks on its way, and those may make calls too.
            slot = new CallSlot(Thread.currentThread());
            waitForSlot(slot, options, held);
            slot.markWaited();
        }
        Throwable failure = null;
        try {
            if (slot == last) {
                slot.reenter(limiter);
            } else {
                slot.enter(limiter, held);
            }
            return body.get();
        } catch (Throwable thrown) {
            failure = thrown;
            throw thrown;
        } finally {
            boolean unused = end.release(slot, failure);
            slot.leaveAsSpare();
        }
    }

    /** See {@link HostedPool#acquire}. */
    Permit acquire(TaskOptions options) {
        checkKindOnFirstCall();
        HeldSlot held = HeldSlot.innermost();
        PermitSlot slot = new PermitSlot();
        if (!limiter.tryStart(slot.ticketFor(options), options, slot)) {
            waitForSlot(slot, options, held);
        }
        slot.enter(limiter, held);
        return slot;
    }

    private void waitForSlot(CallSlot slot, TaskOptions options, @Nullable HeldSlot held) {
        Shortage whyNot = whyThreadCannotWait(held);
        Parking parking = whyNot == null ? host.beginParking() : Parking.FREE;
        try {
            ParkedCall call = new ParkedCall(
                    pool,
                    options,
                    slot,
                    new CallWait.Terms(
                            patience(),
                            parking == Parking.OVER_SHARE ? Shortage.SERVER_THREADS : whyNot,
                            parking != Parking.FREE));
            // A caller that holds a slot waits in the queue, where the search for deadlocks can see it.
            WhenFull whenFull = whenFull(held == null ? WhenFull.BLOCK : WhenFull.FOLLOW_UP);
            // Made first, since a call that has been offered must not be left for want of memory.
            LongSupplier deadline = call::deadline;
            Admission answer = limiter.admitCall(call, options, whenFull);
            if (answer instanceof Admission.Blocked blocked) {
                answer = rejections.await(blocked, deadline);
                if (answer != Simple.ACCEPTED && Thread.currentThread().isInterrupted()) {
                    throw ParkedCall.interrupted(pool);
                }
            }
            if (answer instanceof Admission.Refused refused) {
                throw pool.exceptionFor(refused.details());
            }
            call.awaitSlot(held);
        } finally {
            if (parking != Parking.FREE) {
                host.endParking();
            }
        }
    }

    private @Nullable Shortage whyThreadCannotWait(@Nullable HeldSlot held) {
        if (HeldSlot.holds(held, limiter, null)) {
            return Shortage.NESTED;
        }
        return host.onEventLoop() ? Shortage.EVENT_LOOP : host.inTransaction() ? Shortage.TRANSACTION : null;
    }

    /** @param context gives the context for a body that has to wait */
    <T extends @Nullable Object> CompletableFuture<T> callAsync(
            CheckedSupplier<?, ?> body, TaskOptions options, Supplier<CapturedContext> context) {
        checkKindOnFirstCall();
        TaskFuture<T> future = newFuture(body, options);
        AsyncCall call = (AsyncCall) future.ticket();
        if (limiter.tryStart(call, options, call.slot())) {
            call.start();
            return future;
        }
        TaskFuture<T> waiting = newFuture(body, options);
        queue((AsyncCall) waiting.ticket(), options, context);
        return waiting;
    }

    private <T extends @Nullable Object> TaskFuture<T> newFuture(CheckedSupplier<?, ?> body, TaskOptions options) {
        return new TaskFuture<>(
                pool, body, false, null, options, (future, same) -> new AsyncCall((TaskFuture<?>) future, same, end));
    }

    private void queue(AsyncCall call, TaskOptions options, Supplier<CapturedContext> context) {
        Shortage whyNot = HeldSlot.holds(HeldSlot.innermost(), limiter, null) ? Shortage.NESTED : null;
        call.prepareToWait(new CallWait.Terms(patience(), whyNot, false), context.get());
        // With no thread to block, a call waits for its place in the queue itself.
        if (limiter.admitCall(call, options, whenFull(WhenFull.FOLLOW_UP)) instanceof Admission.Refused refused) {
            call.discard(new Loss(refused.details()));
        }
    }

    /**
     * Whether the pool's calls may be waiting for the task that this thread is submitting. Queued, it could wait for ever for
     * one of their slots.
     *
     * @param continuation whether it is a stage or a coroutine, whose owner is not known
     */
    boolean mayWaitFor(boolean continuation) {
        return hadCalls && (isInsideAsyncBody() || (continuation && limiter.inspect(LimiterView::isFullOfCalls)));
    }

    private boolean isInsideAsyncBody() {
        for (HeldSlot slot = HeldSlot.innermost(); slot != null; slot = slot.outer()) {
            if (slot.belongsTo(limiter) && slot.ticket() instanceof AsyncCall) {
                return true;
            }
        }
        return false;
    }

    private WhenFull whenFull(WhenFull underBlock) {
        return switch (limiter.settings().policy()) {
            case BLOCK -> underBlock;
            case DISCARD_OLDEST -> WhenFull.EVICT;
            case ABORT, CALLER_RUNS, DISCARD -> WhenFull.REFUSE;
        };
    }

    private long patience() {
        EffectiveSettings settings = limiter.settings();
        if (settings.policy() == RejectionPolicy.BLOCK) {
            return settings.blockTimeout();
        }
        return settings.maxWait() < Ticker.NEVER ? settings.maxWait() : DEFAULT_PATIENCE;
    }

    /** Throws if the pool is of a kind that takes no calls. */
    private void checkKindOnFirstCall() {
        if (hadCalls) {
            return;
        }
        EffectiveSettings settings = limiter.settings();
        if (!settings.kind().takesCalls()) {
            throw new UnsupportedOperationException("Pool '" + settings.name() + "' is of kind " + settings.kind()
                    + ", which takes no calls. Use a pool of kind platform or virtual.");
        }
        hadCalls = true;
    }

    private final class PermitSlot extends CallSlot implements Permit {
        private final AtomicBoolean released = new AtomicBoolean();

        PermitSlot() {
            super(Thread.currentThread());
        }

        @Override
        public void leaveThread() {
            leave();
        }

        @Override
        public void release(@Nullable Throwable failure) {
            if (released.compareAndSet(false, true)) {
                boolean unused = end.release(this, failure);
            }
        }
    }
}
