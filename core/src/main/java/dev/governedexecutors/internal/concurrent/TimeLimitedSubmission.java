package dev.governedexecutors.internal.concurrent;

import java.util.concurrent.Callable;

/** A task whose submitter will wait for room no longer than that many nanoseconds. */
public record TimeLimitedSubmission<T>(Callable<T> task, long nanos) implements Callable<T> {

    @Override
    public T call() throws Exception {
        return task.call();
    }
}
