package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Limiter;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that a fork-join pool's own threads have submitted to it. Their submitters often wait for them, while holding
 * the slots that they need. So they may start out of turn, on a thread that such a wait has made free.
 *
 * <p>The JDK's pool knows when that is. It adds a spare thread for one that waits in a join, and the spare finds the
 * helper task that is kept queued here. When it may add no more, the waiting thread runs them itself.
 */
final class NestedTasks {
    /** Each task that a waiting thread runs lies on top of the last, so this bounds its stack. */
    private static final int DEEPEST = 100;

    private static final ThreadLocal<int[]> DEPTH = ThreadLocal.withInitial(() -> new int[1]);

    private final Limiter limiter;
    private final TaskInvoker invoker;
    private final Ticker ticker;
    private final BiConsumer<Runnable, Runnable> launcher;

    /** The newest runs first, as in any fork-join pool, so that a recursion keeps few tasks waiting. */
    private final Deque<Task> tasks = new ConcurrentLinkedDeque<>();

    private final AtomicBoolean helperQueued = new AtomicBoolean();

    NestedTasks(Limiter limiter, TaskInvoker invoker, Ticker ticker, BiConsumer<Runnable, Runnable> launcher) {
        this.limiter = limiter;
        this.invoker = invoker;
        this.ticker = ticker;
        this.launcher = launcher;
    }

    void add(Task task) {
        // Most start in their turn, and only leave their entry behind.
        for (Task oldest; (oldest = tasks.peekFirst()) != null && !oldest.isWaiting(); ) {
            tasks.removeFirstOccurrence(oldest);
        }
        tasks.addLast(task);
        queueHelper();
    }

    private void queueHelper() {
        if (!tasks.isEmpty() && helperQueued.compareAndSet(false, true)) {
            try {
                launcher.accept(this::help, tasks::clear);
            } catch (RuntimeException | Error noThread) {
                // The tasks still start in their turn, or when a waiting thread helps.
                helperQueued.set(false);
            }
        }
    }

    private void help() {
        helperQueued.set(false);
        Task task = pollWaiting();
        queueHelper();
        if (task != null) {
            run(task);
        }
    }

    /** On a thread that is about to block. It cannot tell which task it waits for, so it runs them all. Returns true. */
    boolean runAll() {
        int[] depth = DEPTH.get();
        depth[0]++;
        try {
            for (Task task; depth[0] <= DEEPEST && (task = pollWaiting()) != null; ) {
                run(task);
            }
        } finally {
            depth[0]--;
        }
        return true;
    }

    private @Nullable Task pollWaiting() {
        Task task;
        do {
            task = tasks.pollLast();
        } while (task != null && !task.isWaiting());
        return task;
    }

    private void run(Task task) {
        ThreadSlot slot = new ThreadSlot(limiter, false);
        slot.setThread(Thread.currentThread());
        ThreadSlot outer = ThreadSlot.makeCurrent(slot);
        boolean interrupted = Thread.interrupted();
        try {
            if (limiter.startIn(slot, task)) {
                TaskFuture<?> future = task.future();
                long unused = invoker.run(task, slot, ticker);
                if (release(slot) && future != null) {
                    invoker.publish(future);
                }
            }
        } finally {
            slot.clearInterrupt();
            ThreadSlot.makeCurrent(outer);
            if (interrupted || (outer != null && outer.isInterruptRequested())) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean release(ThreadSlot slot) {
        while (true) {
            try {
                return limiter.release(slot, slot.result());
            } catch (OutOfMemoryError full) {
                Worker.pause();
            }
        }
    }
}
