package dev.governedexecutors.internal.executor;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.SettingsBuilder;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.Slot;
import dev.governedexecutors.spi.HostedPool;
import dev.governedexecutors.spi.Permit;
import dev.governedexecutors.spi.PoolHost;
import dev.governedexecutors.spi.TimingListener;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** An {@link Engine} as a {@link GovernedExecutor}. */
class Pool extends Submitter implements HostedPool {
    private final Engine engine;
    private final Limiter limiter;
    private final Reconfigurer reconfigurer;
    private final Shutdown shutdown;
    private final RoomCheck room;

    Pool(Engine engine, PoolHost host) {
        super(engine.partsForViews(host));
        this.engine = engine;
        this.limiter = engine.limiter();
        this.reconfigurer = new Reconfigurer(engine.context(), host);
        this.shutdown = host.ownsPool() ? new IgnoredShutdown(engine) : new Shutdown(engine);
        this.room = new RoomCheck(engine.context(), rejections());
    }

    final Engine engine() {
        return engine;
    }

    @Override
    public String name() {
        return settings().name();
    }

    @Override
    public PoolSettings settings() {
        return limiter.settings().source();
    }

    @Override
    public void reconfigure(Consumer<SettingsBuilder<?>> change) {
        reconfigurer.reconfigure(change);
    }

    @Override
    public CompletionStage<Void> termination() {
        return engine.termination();
    }

    @Override
    public PoolSnapshot snapshot() {
        return SnapshotFactory.snapshot(engine.context(), engine.threads());
    }

    @Override
    public List<PoolSnapshot.Running> running(int limit) {
        return SnapshotFactory.running(limiter, limit);
    }

    @Override
    public void addTimingListener(TimingListener listener) {
        engine.invoker().addListener(listener);
    }

    @Override
    public boolean awaitIdle(Duration timeout) throws InterruptedException {
        return Shutdown.await(limiter.whenIdle(), Ticker.nanos(timeout));
    }

    @Override
    public void requireRoom() {
        room.requireRoom();
    }

    @Override
    public Permit acquire(PoolView view) {
        return ((Submitter) view).acquire();
    }

    @Override
    public List<Diagnosis.Spot> spots() {
        return engine.sampler().spots();
    }

    @Override
    public long now() {
        return limiter.now();
    }

    @Override
    public boolean hasUnfinished(long runningAfter, long acceptedBy, Set<Thread> except) {
        return UnfinishedTasks.exist(limiter, runningAfter, acceptedBy, except);
    }

    @Override
    public int abandonTasks() {
        boolean wasOpen = limiter.state() == State.RUNNING;
        int dropped = shutdown.stopNow(State.SUSPENDED, slot -> !slot.isLongLived() && !isCallers(slot))
                .size();
        if (wasOpen) {
            limiter.reopen();
        }
        return dropped;
    }

    @Override
    public List<Thread> interruptLongLived() {
        return limiter.interrupt(slot -> slot.isLongLived() && !isCallers(slot)).stream()
                .map(slot -> ((HeldSlot) slot).thread())
                .toList();
    }

    @Override
    public int terminate() {
        return shutdown.stopNow(State.SHUTTING_DOWN, slot -> !isCallers(slot)).size();
    }

    private static boolean isCallers(Slot slot) {
        return ((HeldSlot) slot).thread() == Thread.currentThread();
    }

    @Override
    public int suspend() {
        return shutdown.stopNow(State.SUSPENDED, slot -> true).size();
    }

    @Override
    public void resume() {
        limiter.open();
    }

    @Override
    public void shutdown() {
        shutdown.shutdown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        return shutdown.shutdownNow();
    }

    @Override
    public boolean shutdown(Duration timeout) {
        return shutdown.shutdown(Ticker.nanos(timeout));
    }

    @Override
    public void close() {
        shutdown.close();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return shutdown.awaitTermination(Math.max(0, unit.toNanos(timeout)));
    }

    @Override
    public boolean isShutdown() {
        return shutdown.hasBegun();
    }

    @Override
    public boolean isTerminated() {
        return shutdown.isComplete();
    }

    @Override
    public String toString() {
        return "GovernedExecutor[" + name() + ", " + limiter.state() + "]";
    }
}
