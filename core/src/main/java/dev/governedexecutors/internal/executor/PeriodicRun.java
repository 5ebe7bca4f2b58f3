package dev.governedexecutors.internal.executor;

import java.util.function.UnaryOperator;

/**
 * A periodic task inside its decorators. They wrap the first run on the thread that schedules it, and each further run
 * from inside the one before, so every run has what they read on that first thread.
 */
final class PeriodicRun implements Runnable {
    private final Runnable task;
    private final UnaryOperator<Runnable> decorator;
    private volatile Runnable next;

    PeriodicRun(Runnable task, UnaryOperator<Runnable> decorator) {
        this.task = task;
        this.decorator = decorator;
        this.next = decorator.apply(this::runDecorated);
    }

    @Override
    public void run() {
        next.run();
    }

    private void runDecorated() {
        next = decorator.apply(this::runDecorated);
        task.run();
    }
}
