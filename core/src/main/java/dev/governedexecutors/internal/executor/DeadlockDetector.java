package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.diagnosis.WaitGraph;
import dev.governedexecutors.internal.executor.HeldSlot.Awaited;
import dev.governedexecutors.internal.executor.HeldSlot.Wait;
import dev.governedexecutors.internal.executor.HeldSlot.WaitKind;
import dev.governedexecutors.internal.limiter.LimiterView;
import dev.governedexecutors.internal.limiter.Slot;
import dev.governedexecutors.internal.limiter.Ticket;
import dev.governedexecutors.internal.settings.EffectiveSettings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds tasks that wait for each other, from one pool outwards, and drops one of them. A running task needs the task whose
 * future it waits on, unless that wait can end by itself. A queued task needs the task that has its key's turn, or else
 * its pool. A pool needs <em>any one</em> of its running tasks. A call counts as a task here, and one that is parked is
 * awaited by the slots that its thread holds.
 *
 * <p>Pools are read one at a time, so one graph may join waits that never existed together. But a wait on a future ends only
 * once, so the waits that two graphs share all lasted from the first to the second.
 */
final class DeadlockDetector {
    /** Two pools in one cycle would otherwise each drop a task. One that finds it taken looks again a second later. */
    private static final AtomicBoolean BREAKING = new AtomicBoolean();

    /** How often to try another pool's locks, since a detector must not wait for them. */
    private static final int TRIES = 20;

    private final PoolContext start;
    private final Function<List<Thread>, String> describe;
    private @Nullable WaitGraph<Object> before;

    /** @param describe says where some threads stand */
    DeadlockDetector(PoolContext start, Function<List<Thread>, String> describe) {
        this.start = start;
        this.describe = describe;
    }

    void look(boolean anyTaskWaits) {
        WaitGraph<Object> earlier = before;
        before = anyTaskWaits ? new Search().deadlocked() : null;
        if (earlier == null || before == null || before.sharedWith(earlier).isEmpty()) {
            return;
        }
        if (BREAKING.compareAndSet(false, true)) {
            List<Runnable> lines;
            try {
                Search search = new Search();
                lines = search.breakOneCycle(search.deadlocked().sharedWith(earlier));
            } finally {
                BREAKING.set(false);
            }
            lines.forEach(Runnable::run);
        }
    }

    private static <T> @Nullable T attempt(Supplier<@Nullable T> read) {
        T result = read.get();
        for (int i = 1; i < TRIES && result == null; i++) {
            Worker.pause();
            result = read.get();
        }
        return result;
    }

    /** One reading of the pools. Its nodes are tickets and pools. What cannot be read counts as able to go on. */
    private final class Search {
        private final WaitGraph<Object> graph = new WaitGraph<>();
        private final Map<Object, PoolContext> owners = new HashMap<>();
        private final Map<Object, Thread> waiters = new HashMap<>();
        private final Set<Object> queued = new HashSet<>();
        private final Set<PoolContext> read = new HashSet<>();
        private final Queue<Awaited> unread = new ArrayDeque<>();

        WaitGraph<Object> deadlocked() {
            readRunning(start);
            for (Awaited future; (future = unread.poll()) != null; ) {
                readRunning(future.pool());
                readQueued(future.ticket(), future.pool());
            }
            return graph.deadlocked();
        }

        private void readRunning(PoolContext pool) {
            if (read.add(pool)) {
                attempt(() -> pool.limiter().tryInspect(view -> readRunning(pool, view)));
            }
        }

        private boolean readRunning(PoolContext pool, LimiterView view) {
            List<Object> running = new ArrayList<>();
            view.forEachSlot(slot -> {
                Ticket ticket = slot.ticket();
                Wait wait = ((HeldSlot) slot).currentWait();
                if (ticket != null && wait != null && cannotEndByItself(wait, slot, view)) {
                    graph.add(ticket, List.of(wait.future().ticket()));
                    owners.put(ticket, pool);
                    waiters.put(ticket, ((HeldSlot) slot).thread());
                    unread.add(wait.future());
                }
                // A long-lived task will not free its slot either.
                if (ticket != null && (!ticket.isLongLived() || (wait != null && wait.kind() != WaitKind.TIMED))) {
                    running.add(ticket);
                }
            });
            if (view.active() >= view.limit() && view.granted() == 0 && !running.isEmpty()) {
                graph.add(pool, running);
            }
            return true;
        }

        private boolean cannotEndByItself(Wait wait, Slot waiter, LimiterView view) {
            Awaited future = wait.future();
            return wait.kind() != WaitKind.TIMED
                    && !future.mayEndWithoutItsTask()
                    && !(wait.kind() == WaitKind.INTERRUPTIBLE
                            && willTimeOut(view.settings(), waiter.isLongLived())
                            && waiter.isInterruptible()
                            && !waiter.hasTimedOut())
                    && !(!future.ticket().isWaiting()
                            && willTimeOut(
                                    future.pool().limiter().settings(),
                                    future.ticket().isLongLived()));
        }

        private boolean willTimeOut(EffectiveSettings settings, boolean longLived) {
            return settings.runTimeout() < Ticker.NEVER && !longLived;
        }

        private void readQueued(Ticket ticket, PoolContext pool) {
            attempt(() -> pool.limiter().tryInspect(view -> {
                // One that expires leaves the queue by itself, and ends the wait for it.
                for (Ticket next = ticket;
                        next != null && view.isQueued(next) && !next.expires() && queued.add(next); ) {
                    Ticket predecessor = view.predecessorByKey(next);
                    graph.add(next, List.of(predecessor == null ? pool : predecessor));
                    owners.put(next, pool);
                    next = predecessor;
                }
                return true;
            }));
        }

        /** Returns the lines to log. */
        List<Runnable> breakOneCycle(WaitGraph<Object> deadlock) {
            if (deadlock.isEmpty()) {
                return List.of();
            }
            List<Ticket> cycle = deadlock.cycle().stream()
                    .filter(Ticket.class::isInstance)
                    .map(Ticket.class::cast)
                    .toList();
            List<PoolContext> pools =
                    cycle.stream().map(this::ownerOf).distinct().toList();
            String path = Stream.concat(pools.stream(), Stream.of(pools.get(0)))
                    .map(pool -> "'" + pool.limiter().settings().name() + "'")
                    .collect(Collectors.joining(" -> "));
            long waiting = deadlock.nodes().stream()
                    .filter(node -> node instanceof Ticket && !queued.contains(node))
                    .count();
            String where = describe.apply(
                    cycle.stream().map(waiters::get).filter(Objects::nonNull).toList());
            boolean broken = dropOne(cycle, path);
            String message =
                    waiting + " running tasks waited, with no time limit, on tasks that could not go on before them ("
                            + path + ")." + where + " "
                            + (broken ? "One awaited task was dropped to break the deadlock." : "None can be dropped.")
                            + " Give the awaited tasks a pool of their own, or chain them with thenCompose and do not wait.";
            List<Runnable> lines = new ArrayList<>();
            pools.forEach(pool -> lines.addAll(
                    pool.findings().starved(message, broken, pool.limiter().now())));
            return lines;
        }

        private boolean dropOne(List<Ticket> cycle, String path) {
            for (int i = 0; i < cycle.size(); i++) {
                // The one before it is running, so this one's future is awaited, and failing that sets a worker free.
                Ticket ticket = cycle.get(i);
                Ticket waiter = cycle.get((i + cycle.size() - 1) % cycle.size());
                if (queued.contains(ticket)
                        && !queued.contains(waiter)
                        && Boolean.TRUE.equals(
                                attempt(() -> ownerOf(ticket).limiter().tryDropStarved(ticket, path)))) {
                    return true;
                }
            }
            return false;
        }

        private PoolContext ownerOf(Ticket ticket) {
            return requireNonNull(owners.get(ticket));
        }
    }
}
