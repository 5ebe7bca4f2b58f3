package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.Refusal.Reason;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Who waits for whom, from one pool outwards. A running task needs the task whose future it waits on with no time limit.
 * A queued task needs the task that has its key's turn, or else its pool; and a pool needs <em>any one</em> of its
 * running tasks. What can never get what it needs is deadlocked.
 *
 * <p>Pools are read one lock at a time, so one graph may join waits that never existed together. But a wait on a future
 * ends only once, so the waits that two graphs share all lasted from the first to the second.
 */
final class WaitGraph {
    /** Two pools in one cycle would otherwise each drop a task. Only couriers take it. */
    private static final Object ONE_AT_A_TIME = new Object();

    /** Nodes are tasks and floors. One that is not a key here can go on. */
    private final Map<Object, List<Object>> needs = new LinkedHashMap<>();

    private final Map<Task, Floor> owners = new HashMap<>();
    private final Set<Task> queued = new HashSet<>();
    private final Queue<TaskFuture<?>> unread = new ArrayDeque<>();
    private final Set<Floor> read = new HashSet<>();

    /** One pool's last graph. Used by one courier at a time. */
    static final class Watch {
        private final Floor floor;
        private @Nullable WaitGraph before;

        Watch(Floor floor) {
            this.floor = floor;
        }

        void look(boolean anyWorkerAwaits) {
            WaitGraph earlier = before;
            before = null;
            if (!anyWorkerAwaits) {
                return;
            }
            List<Runnable> lines = List.of();
            synchronized (ONE_AT_A_TIME) {
                WaitGraph graph = new WaitGraph(floor);
                before = graph.needs.isEmpty() ? null : graph;
                if (earlier != null) {
                    lines = graph.sharedWith(earlier).breakOneCycle();
                }
            }
            Chores.runAll(lines);
        }
    }

    private WaitGraph(Floor start) {
        readWorkers(start);
        for (TaskFuture<?> future; (future = unread.poll()) != null; ) {
            readWorkers(future.floor);
            readQueued(future.task, future.floor);
        }
        keepOnlyDeadlocked();
    }

    private WaitGraph(WaitGraph whole) {
        needs.putAll(whole.needs);
        owners.putAll(whole.owners);
        queued.addAll(whole.queued);
    }

    private void readWorkers(Floor floor) {
        if (!read.add(floor)) {
            return;
        }
        floor.lockAll();
        try {
            List<Object> running = new ArrayList<>();
            for (Worker worker : floor.crew.workers()) {
                Task task = worker.task;
                TaskFuture<?> awaited = worker.awaiting;
                if (task != null && awaited != null && !awaited.isDone()) {
                    needs.put(task, List.of(awaited.task));
                    owners.put(task, floor);
                    unread.add(awaited);
                }
                // A long-lived task will not free its slot either.
                if (task != null && (awaited != null || !worker.runsLongLived())) {
                    running.add(task);
                }
            }
            if (!floor.hasFreeSlot() && floor.starting.isEmpty() && !running.isEmpty()) {
                needs.put(floor, running);
            }
        } finally {
            floor.unlockAsWorker();
        }
    }

    private void readQueued(Task task, Floor floor) {
        floor.lock();
        try {
            for (Task next = task; next != null && next.state == Task.QUEUED && queued.add(next); ) {
                Task turn = next.route().key() == null ? next : floor.backlog.keys.turnOf(next.route());
                needs.put(next, List.of(turn == next ? floor : turn));
                owners.put(next, floor);
                next = turn;
            }
        } finally {
            floor.release();
        }
    }

    /** Strikes out whatever needs something that can go on, until nothing more can be. */
    private void keepOnlyDeadlocked() {
        Map<Object, List<Object>> neededBy = new HashMap<>();
        needs.forEach((node, needed) -> needed.forEach(
                each -> neededBy.computeIfAbsent(each, key -> new ArrayList<>()).add(node)));
        Queue<Object> free = new ArrayDeque<>(neededBy.keySet().stream()
                .filter(node -> !needs.containsKey(node))
                .toList());
        for (Object node; (node = free.poll()) != null; ) {
            for (Object dependent : neededBy.getOrDefault(node, List.of())) {
                if (needs.remove(dependent) != null) {
                    free.add(dependent);
                }
            }
        }
    }

    private WaitGraph sharedWith(WaitGraph earlier) {
        WaitGraph shared = new WaitGraph(this);
        shared.needs.entrySet().removeIf(node -> !node.getValue().equals(earlier.needs.get(node.getKey())));
        shared.keepOnlyDeadlocked();
        return shared;
    }

    /** Returns the lines to log. */
    private List<Runnable> breakOneCycle() {
        if (needs.isEmpty()) {
            return List.of();
        }
        List<Task> cycle = cycle();
        List<Floor> pools = cycle.stream().map(this::ownerOf).distinct().toList();
        String path = pools.stream().map(WaitGraph::quoted).collect(Collectors.joining(" -> ")) + " -> "
                + quoted(pools.get(0));
        long waiting = needs.keySet().stream()
                .filter(node -> node instanceof Task task && !queued.contains(task))
                .count();
        boolean dropped = false;
        for (int i = 0; i < cycle.size() && !dropped; i++) {
            // The one before it is running, so this one's future is awaited, and failing that sets a worker free.
            Task waiter = cycle.get((i + cycle.size() - 1) % cycle.size());
            dropped = queued.contains(cycle.get(i)) && !queued.contains(waiter) && drop(cycle.get(i), path);
        }
        String message =
                waiting + " running tasks waited, with no time limit, on tasks that could not go on before them ("
                        + path + "). "
                        + (dropped ? "One awaited task was dropped to break the deadlock." : "None can be dropped.")
                        + " Give the awaited tasks a pool of their own, or chain them with thenCompose and do not wait.";
        List<Runnable> lines = new ArrayList<>();
        pools.forEach(pool -> lines.addAll(pool.sampler.findings().starved(message, pool.clock.now())));
        return lines;
    }

    /** Everything left needs something that is left, so any walk ends in a cycle. */
    private List<Task> cycle() {
        Set<Object> walk = new LinkedHashSet<>();
        Object node = needs.keySet().iterator().next();
        while (walk.add(node)) {
            node = requireNonNull(needs.get(node)).get(0);
        }
        Object first = node;
        return walk.stream()
                .dropWhile(each -> each != first)
                .filter(Task.class::isInstance)
                .map(Task.class::cast)
                .toList();
    }

    private boolean drop(Task task, String path) {
        Floor floor = ownerOf(task);
        floor.lock();
        try {
            boolean droppable = task.state == Task.QUEUED && task.droppable();
            if (droppable) {
                long now = floor.clock.now();
                floor.losses.drop(task, floor.losses.loss(Reason.STARVED, path, now), now);
            }
            return droppable;
        } finally {
            floor.unlockAsWorker();
        }
    }

    private Floor ownerOf(Task task) {
        return requireNonNull(owners.get(task));
    }

    private static String quoted(Floor floor) {
        return "'" + floor.settings.name() + "'";
    }
}
