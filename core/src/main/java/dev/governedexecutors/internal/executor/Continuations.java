package dev.governedexecutors.internal.executor;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinTask;

/** Recognises the tasks that reach a pool from whichever thread completed something, and not from their owner's. */
final class Continuations {
    private Continuations() {}

    static boolean include(Object task) {
        // The JDK's stages have a common base below ForkJoinTask, which the tasks of supplyAsync and runAsync lack.
        return task instanceof CompletableFuture.AsynchronousCompletionTask
                ? task instanceof ForkJoinTask<?> && task.getClass().getSuperclass() != ForkJoinTask.class
                : isCoroutine(task);
    }

    static boolean isCoroutine(Object task) {
        return task.getClass().getName().startsWith("kotlinx.coroutines.");
    }
}
