package dev.governedexecutors.engine;

import java.util.concurrent.Callable;

/** A task whose submitter will wait for room no longer than that many nanoseconds. */
record Impatient<T>(Callable<T> task, long nanos) implements Callable<T> {

    static long patienceOf(Task task) {
        return task.original() instanceof Impatient<?> impatient ? impatient.nanos() : Timekeeper.NEVER;
    }

    @Override
    public T call() throws Exception {
        return task.call();
    }
}
