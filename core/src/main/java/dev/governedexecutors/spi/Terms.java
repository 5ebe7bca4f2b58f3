package dev.governedexecutors.spi;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a framework adds to one submission.
 *
 * @param deadline the time that is left to the request that submits the task, or null
 * @param watcher gets the task's future, if it has one, on the submitting thread
 */
public record Terms(
        Acceptance acceptance,
        @Nullable Duration deadline,
        @Nullable Consumer<CompletableFuture<?>> watcher) {}
