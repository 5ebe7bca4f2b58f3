package dev.governedexecutors.autoconfigure.internal.observed;

import dev.governedexecutors.spi.Rules;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The requests that hold a thread of the servlet server now, and the run times of each route. Thread-safe. */
final class Requests {
    /** Routes are the application's own patterns, so this is only for one that makes them up as it goes. */
    private static final int MOST_ROUTES = 1_000;

    private final Set<Serving> serving = ConcurrentHashMap.newKeySet();
    private final Map<String, Route> routes = new ConcurrentHashMap<>();

    /** A request that is being served. Other threads read it, so it says null for whatever it cannot tell. */
    abstract static class Serving {
        private final Thread thread = Thread.currentThread();
        private final long start = System.nanoTime();

        /** The pattern of its handler, once it has one. */
        abstract @Nullable String route();

        /** The governed pool that its rule has put it under, if any. */
        abstract @Nullable String pool();
    }

    /** One request at one moment. Its age is in nanoseconds. */
    record Request(
            Thread thread, @Nullable String route, @Nullable String pool, long age) {}

    static final class Route {
        private final Rules rules = Rules.startingAt(0);
        private volatile boolean used;

        Rules rules() {
            return rules;
        }

        /** Whether a request has ended since this was last asked. */
        boolean takeUsed() {
            boolean was = used;
            used = false;
            return was;
        }
    }

    void begin(Serving request) {
        serving.add(request);
    }

    void end(Serving request) {
        serving.remove(request);
        String pattern = request.route();
        Route route = pattern == null ? null : route(pattern);
        if (route != null) {
            route.rules.ended(System.nanoTime() - request.start);
            if (!route.used) {
                route.used = true;
            }
        }
    }

    @Nullable
    Route route(String pattern) {
        Route known = routes.get(pattern);
        return known != null || routes.size() >= MOST_ROUTES
                ? known
                : routes.computeIfAbsent(pattern, unused -> new Route());
    }

    Map<String, Route> routes() {
        return routes;
    }

    int count() {
        return serving.size();
    }

    /** Oldest first. */
    List<Request> inProgress() {
        long now = System.nanoTime();
        return serving.stream()
                .map(each -> new Request(each.thread, each.route(), each.pool(), Math.max(0, now - each.start)))
                .sorted(Comparator.comparingLong(Request::age).reversed())
                .toList();
    }
}
