package dev.governedexecutors.internal.concurrent;

import java.util.function.IntSupplier;

/**
 * The threads that one pool may use besides its workers. Each job has its own, so that blocked callbacks cannot delay an
 * interrupt, a new worker, or the finding that reports them.
 *
 * @param callbacks complete the futures of tasks that were lost, and write to the log
 * @param calls start the bodies of asynchronous calls that had to wait
 * @param starter calls the thread factory for the timer, which must not
 * @param monitor does the pool's diagnosis
 */
public record BackgroundThreads(
        BoundedExecutor callbacks,
        BoundedExecutor interrupts,
        BoundedExecutor calls,
        BoundedExecutor starter,
        BoundedExecutor monitor) {

    private static final int CALL_THREADS = 4;

    /** Allows that many callback threads, and as many again to send interrupts. */
    public static BackgroundThreads of(String pool, IntSupplier most, Timer timer, Runnable onCallbacksDone) {
        Runnable nothing = () -> {};
        IntSupplier one = () -> 1;
        return new BackgroundThreads(
                new BoundedExecutor(pool + "-callback", most, timer, onCallbacksDone),
                new BoundedExecutor(pool + "-interrupter", most, timer, nothing),
                new BoundedExecutor(pool + "-call", () -> CALL_THREADS, timer, nothing),
                new BoundedExecutor(pool + "-starter", one, timer, nothing),
                new BoundedExecutor(pool + "-monitor", one, timer, nothing));
    }

    /** Runs each of the actions that a caller has deferred, or hands it to a background thread. Never throws. */
    public void run(Action actions, Caller caller) {
        for (Action action = actions, next; action != null; action = next) {
            next = action.next();
            Action.Kind kind = action.kind();
            BoundedExecutor executor = executorFor(kind);
            if (caller.runs(kind)) {
                if (!action.tryRun()) {
                    executor.addForRetry(action);
                }
                continue;
            }
            executor.reserve(kind == Action.Kind.CALLBACK ? 0 : 1);
            executor.add(action);
            if (next == null || next.kind() != kind) {
                executor.startThread();
            }
        }
    }

    private BoundedExecutor executorFor(Action.Kind kind) {
        return switch (kind) {
            case CALLBACK -> callbacks;
            case INTERRUPT -> interrupts;
            case CALL -> calls;
            case WAKE, THREADS -> starter;
        };
    }
}
