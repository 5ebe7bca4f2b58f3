package dev.governedexecutors.internal.diagnosis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/** Who waits for whom. A node needs any one of those that it is added with, and a node that was never added can go on. */
public final class WaitGraph<N> {
    private final Map<N, List<N>> needs = new LinkedHashMap<>();

    public void add(N node, List<N> anyOf) {
        needs.put(node, anyOf);
    }

    public boolean isEmpty() {
        return needs.isEmpty();
    }

    public Set<N> nodes() {
        return needs.keySet();
    }

    /** The nodes that can never get what they need. */
    public WaitGraph<N> deadlocked() {
        WaitGraph<N> left = new WaitGraph<>();
        left.needs.putAll(needs);
        Map<N, List<N>> neededBy = new HashMap<>();
        needs.forEach((node, needed) -> needed.forEach(
                each -> neededBy.computeIfAbsent(each, key -> new ArrayList<>()).add(node)));
        Queue<N> free = new ArrayDeque<>(neededBy.keySet().stream()
                .filter(node -> !needs.containsKey(node))
                .toList());
        for (N node; (node = free.poll()) != null; ) {
            for (N dependent : neededBy.getOrDefault(node, List.of())) {
                if (left.needs.remove(dependent) != null) {
                    free.add(dependent);
                }
            }
        }
        return left;
    }

    /** The deadlock among the waits that an earlier graph had too. */
    public WaitGraph<N> sharedWith(WaitGraph<N> earlier) {
        WaitGraph<N> shared = new WaitGraph<>();
        needs.forEach((node, needed) -> {
            if (needed.equals(earlier.needs.get(node))) {
                shared.add(node, needed);
            }
        });
        return shared.deadlocked();
    }

    /** In a deadlock everything needs something that is deadlocked, so any walk ends in a cycle. */
    public List<N> cycle() {
        Set<N> walk = new LinkedHashSet<>();
        N node = needs.keySet().iterator().next();
        while (walk.add(node)) {
            node = requireNonNull(needs.get(node)).get(0);
        }
        N first = node;
        return walk.stream().dropWhile(each -> !each.equals(first)).toList();
    }
}
