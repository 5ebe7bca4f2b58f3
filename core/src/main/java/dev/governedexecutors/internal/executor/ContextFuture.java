package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.PoolView;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A future whose stages run with the context of whoever added them, whichever thread completes it. The futures that its
 * stage methods return do the same. It has no fields, so a future with no stage pays nothing for this.
 */
abstract class ContextFuture<T extends @Nullable Object> extends CompletableFuture<T> {
    /** Reads the calling thread's context. */
    interface Source {
        /** Has the decorators read it too, if so asked. */
        CapturedContext capture(boolean decorated);
    }

    abstract Source contexts();

    /** For a stage that the completing thread runs. If that is the adder itself, the decorators have nothing to carry. */
    private StageBinder inline() {
        return new StageBinder(contexts().capture(!isDone()));
    }

    /** Likewise, where another future may complete last. */
    private StageBinder afterBoth() {
        return new StageBinder(contexts().capture(true));
    }

    private StageBinder on(Executor executor) {
        return executor instanceof PoolView
                ? StageBinder.NONE
                : new StageBinder(contexts().capture(false));
    }

    private static Executor fromHere(Executor executor) {
        // A mock of a pool gives no view.
        return executor instanceof PoolView pool ? requireNonNullElse(pool.withCurrentContext(), pool) : executor;
    }

    /** For an action of our own, which needs nobody's context. */
    @SuppressWarnings("FutureReturnValueIgnored")
    final void whenCompleteUnbound(BiConsumer<? super T, ? super @Nullable Throwable> action) {
        super.whenComplete(action);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
        return new Dependent<>(contexts());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The stage only passes the result on.
    public CompletionStage<T> minimalCompletionStage() {
        Dependent<T> stage = new Dependent<>(contexts()) {
            @Override
            public CompletableFuture<T> toCompletableFuture() {
                return copy();
            }
        };
        super.handle((value, thrown) ->
                thrown == null ? stage.complete(value) : stage.completeExceptionally(asCompletionException(thrown)));
        return stage;
    }

    static CompletionException asCompletionException(Throwable thrown) {
        return thrown instanceof CompletionException wrapped ? wrapped : new CompletionException(thrown);
    }

    /** The future that a stage method returns. */
    private static class Dependent<T extends @Nullable Object> extends ContextFuture<T> {
        private final Source contexts;

        Dependent(Source contexts) {
            this.contexts = contexts;
        }

        @Override
        final Source contexts() {
            return contexts;
        }
    }

    @Override
    public <U> CompletableFuture<U> thenApply(Function<? super T, ? extends U> stage) {
        return super.thenApply(inline().function(stage));
    }

    @Override
    public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> stage) {
        return thenApplyAsync(stage, defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> stage, Executor executor) {
        return super.thenApplyAsync(on(executor).function(stage), fromHere(executor));
    }

    @Override
    public CompletableFuture<Void> thenAccept(Consumer<? super T> stage) {
        return super.thenAccept(inline().consumer(stage));
    }

    @Override
    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> stage) {
        return thenAcceptAsync(stage, defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> stage, Executor executor) {
        return super.thenAcceptAsync(on(executor).consumer(stage), fromHere(executor));
    }

    @Override
    public CompletableFuture<Void> thenRun(Runnable stage) {
        return super.thenRun(inline().runnable(stage));
    }

    @Override
    public CompletableFuture<Void> thenRunAsync(Runnable stage) {
        return thenRunAsync(stage, defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> thenRunAsync(Runnable stage, Executor executor) {
        return super.thenRunAsync(on(executor).runnable(stage), fromHere(executor));
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombine(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> stage) {
        return super.thenCombine(other, afterBoth().biFunction(stage));
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> stage) {
        return thenCombineAsync(other, stage, defaultExecutor());
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other,
            BiFunction<? super T, ? super U, ? extends V> stage,
            Executor executor) {
        return super.thenCombineAsync(other, on(executor).biFunction(stage), fromHere(executor));
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBoth(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> stage) {
        return super.thenAcceptBoth(other, afterBoth().biConsumer(stage));
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> stage) {
        return thenAcceptBothAsync(other, stage, defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> stage, Executor executor) {
        return super.thenAcceptBothAsync(other, on(executor).biConsumer(stage), fromHere(executor));
    }

    @Override
    public CompletableFuture<Void> runAfterBoth(CompletionStage<?> other, Runnable stage) {
        return super.runAfterBoth(other, afterBoth().runnable(stage));
    }

    @Override
    public CompletableFuture<Void> runAfterBothAsync(CompletionStage<?> other, Runnable stage) {
        return runAfterBothAsync(other, stage, defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> runAfterBothAsync(CompletionStage<?> other, Runnable stage, Executor executor) {
        return super.runAfterBothAsync(other, on(executor).runnable(stage), fromHere(executor));
    }

    @Override
    public <U> CompletableFuture<U> applyToEither(CompletionStage<? extends T> other, Function<? super T, U> stage) {
        return super.applyToEither(other, inline().function(stage));
    }

    @Override
    public <U> CompletableFuture<U> applyToEitherAsync(
            CompletionStage<? extends T> other, Function<? super T, U> stage) {
        return applyToEitherAsync(other, stage, defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> applyToEitherAsync(
            CompletionStage<? extends T> other, Function<? super T, U> stage, Executor executor) {
        return super.applyToEitherAsync(other, on(executor).function(stage), fromHere(executor));
    }

    @Override
    public CompletableFuture<Void> acceptEither(CompletionStage<? extends T> other, Consumer<? super T> stage) {
        return super.acceptEither(other, inline().consumer(stage));
    }

    @Override
    public CompletableFuture<Void> acceptEitherAsync(CompletionStage<? extends T> other, Consumer<? super T> stage) {
        return acceptEitherAsync(other, stage, defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> acceptEitherAsync(
            CompletionStage<? extends T> other, Consumer<? super T> stage, Executor executor) {
        return super.acceptEitherAsync(other, on(executor).consumer(stage), fromHere(executor));
    }

    @Override
    public CompletableFuture<Void> runAfterEither(CompletionStage<?> other, Runnable stage) {
        return super.runAfterEither(other, inline().runnable(stage));
    }

    @Override
    public CompletableFuture<Void> runAfterEitherAsync(CompletionStage<?> other, Runnable stage) {
        return runAfterEitherAsync(other, stage, defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> runAfterEitherAsync(CompletionStage<?> other, Runnable stage, Executor executor) {
        return super.runAfterEitherAsync(other, on(executor).runnable(stage), fromHere(executor));
    }

    @Override
    public <U> CompletableFuture<U> thenCompose(Function<? super T, ? extends CompletionStage<U>> stage) {
        return super.thenCompose(inline().function(stage));
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(Function<? super T, ? extends CompletionStage<U>> stage) {
        return thenComposeAsync(stage, defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(
            Function<? super T, ? extends CompletionStage<U>> stage, Executor executor) {
        return super.thenComposeAsync(on(executor).function(stage), fromHere(executor));
    }

    @Override
    public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> stage) {
        return super.whenComplete(inline().biConsumer(stage));
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> stage) {
        return whenCompleteAsync(stage, defaultExecutor());
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> stage, Executor executor) {
        return super.whenCompleteAsync(on(executor).biConsumer(stage), fromHere(executor));
    }

    @Override
    public <U> CompletableFuture<U> handle(BiFunction<? super T, Throwable, ? extends U> stage) {
        return super.handle(inline().biFunction(stage));
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(BiFunction<? super T, Throwable, ? extends U> stage) {
        return handleAsync(stage, defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(
            BiFunction<? super T, Throwable, ? extends U> stage, Executor executor) {
        return super.handleAsync(on(executor).biFunction(stage), fromHere(executor));
    }

    @Override
    public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> stage) {
        return super.exceptionally(inline().function(stage));
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> stage) {
        return exceptionallyAsync(stage, defaultExecutor());
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> stage, Executor executor) {
        return super.exceptionallyAsync(on(executor).function(stage), fromHere(executor));
    }

    @Override
    public CompletableFuture<T> exceptionallyCompose(Function<Throwable, ? extends CompletionStage<T>> stage) {
        return super.exceptionallyCompose(inline().function(stage));
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(Function<Throwable, ? extends CompletionStage<T>> stage) {
        return exceptionallyComposeAsync(stage, defaultExecutor());
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(
            Function<Throwable, ? extends CompletionStage<T>> stage, Executor executor) {
        return super.exceptionallyComposeAsync(on(executor).function(stage), fromHere(executor));
    }
}
