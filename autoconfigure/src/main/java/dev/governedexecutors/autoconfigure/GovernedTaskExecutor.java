package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.CheckedSupplier;
import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.SettingsBuilder;
import dev.governedexecutors.spi.Acceptance;
import dev.governedexecutors.spi.HostedPool;
import dev.governedexecutors.spi.TimingListener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.AsyncTaskExecutor;

/**
 * A declared pool as a bean. It refuses with {@link TaskRejectedByPoolException}. The application context stops it, and
 * ignores a shutdown from anyone else.
 */
// Not final, so that a post-processor can wrap it in a class-based proxy.
public class GovernedTaskExecutor implements GovernedExecutor, AsyncTaskExecutor {
    private final GovernedExecutor pool;

    /** Spring's futures hold a failure inside a {@code CompletionException}, and code that moves here counts on that. */
    private final PoolView completable;

    /** For the starter. */
    protected GovernedTaskExecutor(HostedPool pool) {
        this.pool = pool;
        this.completable = pool.view(Acceptance.ORDINARY, true);
    }

    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }

    @Override
    public <T extends @Nullable Object, X extends Throwable> T call(CheckedSupplier<T, X> body) throws X {
        return pool.call(body);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> callAsync(
            CheckedSupplier<? extends CompletionStage<T>, ?> body) {
        return pool.callAsync(body);
    }

    @Override
    public PoolView withDeadline(Duration deadline) {
        return pool.withDeadline(deadline);
    }

    @Override
    public PoolView withKey(Object key) {
        return pool.withKey(key);
    }

    @Override
    public PoolView withPriority(int priority) {
        return pool.withPriority(priority);
    }

    @Override
    public PoolView withTenant(Object tenant) {
        return pool.withTenant(tenant);
    }

    @Override
    public PoolView longLived() {
        return pool.longLived();
    }

    @Override
    public PoolView withCurrentContext() {
        return pool.withCurrentContext();
    }

    @Override
    public boolean tryExecute(Runnable task) {
        return pool.tryExecute(task);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
        return pool.submit(task);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result) {
        return pool.submit(task, result);
    }

    @Override
    public CompletableFuture<?> submit(Runnable task) {
        return pool.submit(task);
    }

    // Spring's own versions of these two make a future that the pool could neither fail nor see cancelled.

    @Override
    @SuppressWarnings("unchecked") // The future gives null, the one value of Void.
    public CompletableFuture<Void> submitCompletable(Runnable task) {
        return (CompletableFuture<Void>) completable.submit(task);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submitCompletable(Callable<T> task) {
        return completable.submit(task);
    }

    @Override
    public String name() {
        return pool.name();
    }

    @Override
    public PoolSettings settings() {
        return pool.settings();
    }

    @Override
    public void reconfigure(Consumer<SettingsBuilder<?>> change) {
        pool.reconfigure(change);
    }

    @Override
    public CompletionStage<Void> termination() {
        return pool.termination();
    }

    @Override
    public PoolSnapshot snapshot() {
        return pool.snapshot();
    }

    @Override
    public List<PoolSnapshot.Running> running(int limit) {
        return pool.running(limit);
    }

    @Override
    public void addTimingListener(TimingListener listener) {
        pool.addTimingListener(listener);
    }

    @Override
    public boolean awaitIdle(Duration timeout) throws InterruptedException {
        return pool.awaitIdle(timeout);
    }

    @Override
    public int suspend() {
        return pool.suspend();
    }

    @Override
    public void resume() {
        pool.resume();
    }

    @Override
    public void shutdown() {
        pool.shutdown();
    }

    @Override
    public boolean shutdown(Duration timeout) {
        return pool.shutdown(timeout);
    }

    @Override
    public List<Runnable> shutdownNow() {
        return pool.shutdownNow();
    }

    @Override
    public boolean isShutdown() {
        return pool.isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return pool.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return pool.awaitTermination(timeout, unit);
    }

    @Override
    public void close() {
        pool.close();
    }

    @Override
    public String toString() {
        return pool.toString();
    }
}
