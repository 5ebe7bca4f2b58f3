package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.Ticket;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that a fork-join pool's own threads have submitted to it. Their submitters often wait for them, while holding
 * the slots that they need. So they may start out of turn, on a thread that such a wait has made free.
 *
 * <p>The JDK's pool knows when that is. It adds a spare thread for one that waits in a join, and the spare finds the
 * helper task that is kept queued here. When it may add no more, the waiting thread runs them itself.
 */
final class NestedTasks {
    // Each task that a waiting thread runs lies on top of the last. These bound its stack, and leave the most room
    // for the tasks that it most likely waits for.
    private static final int DEEPEST_FOR_OWN = 200;
    private static final int DEEPEST_FOR_LATER = 100;
    private static final int DEEPEST_FOR_OLDER = 8;

    private static final ThreadLocal<Helping> HELPING = ThreadLocal.withInitial(Helping::new);

    private final Limiter limiter;
    private final TaskInvoker invoker;
    private final Ticker ticker;
    private final BiConsumer<Runnable, Runnable> launcher;

    /** The newest runs first, as in any fork-join pool, so that a recursion keeps few tasks waiting. */
    private final Deque<Entry> tasks = new ConcurrentLinkedDeque<>();

    private final AtomicBoolean helperQueued = new AtomicBoolean();

    private record Entry(Task task, Thread submitter, long submitterStartedAt) {}

    /** A task that waits, further down the stack. It cannot go on until what runs on top of it has ended. */
    private record Waiter(long acceptedAt, long startedAt) {
        /** Whether the entry came from this task, or from one that started later and so may be working for it. */
        boolean mayAwait(Entry entry) {
            return entry.submitterStartedAt() >= startedAt;
        }

        /** Any other, such as a later task of the same submitter, might wait for this one. */
        boolean canRun(Entry entry) {
            return mayAwait(entry) || entry.task().acceptedAt() < acceptedAt;
        }
    }

    private static final class Helping {
        private final Deque<Waiter> waiters = new ArrayDeque<>();
        private boolean paused;
    }

    NestedTasks(Limiter limiter, TaskInvoker invoker, Ticker ticker, BiConsumer<Runnable, Runnable> launcher) {
        this.limiter = limiter;
        this.invoker = invoker;
        this.ticker = ticker;
        this.launcher = launcher;
    }

    void add(Task task) {
        // Most start in their turn, and only leave their entry behind.
        for (Entry oldest;
                (oldest = tasks.peekFirst()) != null && !oldest.task().isWaiting(); ) {
            tasks.removeFirstOccurrence(oldest);
        }
        tasks.addLast(new Entry(task, Thread.currentThread(), currentWaiter().startedAt()));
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
        Task task = take(tasks.descendingIterator(), any -> true);
        queueHelper();
        if (task != null) {
            run(task);
        }
    }

    /** On a thread that is about to block, and that cannot tell what for. */
    void helpBeforeBlocking() {
        Helping state = HELPING.get();
        if (state.paused) {
            return;
        }
        Waiter waiter = currentWaiter();
        Thread self = Thread.currentThread();
        Deque<Waiter> waiters = state.waiters;
        waiters.push(waiter);
        try {
            if (waiters.size() <= DEEPEST_FOR_OWN) {
                runEach(tasks::descendingIterator, entry -> entry.submitter() == self && waiter.mayAwait(entry));
            }
            if (waiters.size() <= DEEPEST_FOR_LATER) {
                runEach(tasks::descendingIterator, waiter::mayAwait);
            }
            if (waiters.size() <= DEEPEST_FOR_OLDER) {
                runEach(tasks::iterator, entry -> waiters.stream().allMatch(below -> below.canRun(entry)));
            }
        } finally {
            waiters.pop();
        }
    }

    private static Waiter currentWaiter() {
        ThreadSlot slot = ThreadSlot.current();
        Ticket ticket = slot == null ? null : slot.ticket();
        // A fork that another thread has stolen runs in no slot.
        return slot == null || ticket == null ? new Waiter(0, 0) : new Waiter(ticket.acceptedAt(), slot.startedAt());
    }

    /** Keeps this thread from helping, while it has a result that one of those tasks may be waiting for. */
    void setHelping(boolean helping) {
        HELPING.get().paused = !helping;
    }

    private void runEach(Supplier<Iterator<Entry>> order, Predicate<Entry> chosen) {
        for (Task task; (task = take(order.get(), chosen)) != null; ) {
            run(task);
        }
    }

    private static @Nullable Task take(Iterator<Entry> entries, Predicate<Entry> chosen) {
        while (entries.hasNext()) {
            Entry entry = entries.next();
            boolean waiting = entry.task().isWaiting();
            if (!waiting || chosen.test(entry)) {
                // If two threads take the same one, the limiter starts it for only one of them.
                entries.remove();
                if (waiting) {
                    return entry.task();
                }
            }
        }
        return null;
    }

    private void run(Task task) {
        ThreadSlot slot = new ThreadSlot(limiter, false);
        slot.setThread(Thread.currentThread());
        ThreadSlot around = ThreadSlot.current();
        HeldSlot outer = ThreadSlot.makeCurrent(slot);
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
            if (interrupted || (around != null && around.isInterruptRequested())) {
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
