package dev.governedexecutors.autoconfigure.internal.observed;

import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.Diagnosis.Code;
import dev.governedexecutors.autoconfigure.internal.observed.Requests.Request;
import dev.governedexecutors.spi.Rules;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Examines a servlet server as a whole, and each of its routes as if it were a pool. A route's trouble counts only once its
 * requests pile up, and not if a governed pool limits it, since that pool has its own findings.
 */
final class ServerExaminer implements Examiner {
    /** A route is examined once it has this many requests in progress, or half the server's threads. */
    private static final int MANY_REQUESTS = 8;

    /** A server on virtual threads never fills. It counts as full with as many slow requests as would fill Boot's default. */
    private static final int USUAL_THREADS = 200;

    private static final long SLOW = TimeUnit.SECONDS.toNanos(1);

    /** One route may be spared this part of the server. */
    private static final int SHARE = 4;

    private final Holders holders;
    private final QueueExaminer whole;
    private Map<String, Trouble> troubles = Map.of();
    private List<Request> inProgress = List.of();
    private boolean virtual;

    /** What is kept of a route for as long as the rules find something. */
    private record Trouble(Recent<Boolean> governed, Recent<Explanation> explanation) {}

    ServerExaminer(Holders holders) {
        this.holders = holders;
        this.whole = new QueueExaminer(
                figures -> virtual
                        ? figures.active()
                                + " requests have each run for over a second, and virtual threads set no limit."
                        : "All " + figures.max() + " threads are busy, and " + figures.queued() + " requests wait.",
                figures -> holders.explain(inProgress, "hold a thread", share(figures)));
    }

    private static int share(Figures figures) {
        return requireNonNullElse(figures.max(), USUAL_THREADS) / SHARE;
    }

    @Override
    public Map<Code, Explanation> examine(long now, Figures figures) {
        inProgress = holders.requests().inProgress();
        virtual = figures.max() == null;
        Map<Code, Explanation> found = examineRoutes(now, share(figures));
        found.putAll(whole.examine(now, fullness(figures)));
        inProgress = List.of();
        return found;
    }

    private Figures fullness(Figures figures) {
        Integer max = figures.max();
        if (max != null) {
            // A request is in the queue for a moment even when a thread is free for it.
            return new Figures(figures.active(), max, figures.active() >= 0.95 * max ? figures.queued() : null);
        }
        int slow = (int) inProgress.stream()
                .filter(request -> request.age() > SLOW && request.pool() == null)
                .count();
        return new Figures(slow, USUAL_THREADS, Math.max(0, slow - USUAL_THREADS));
    }

    /** For each code, the route that has it with the most requests. */
    private Map<Code, Explanation> examineRoutes(long now, int share) {
        Map<String, List<Request>> byRoute = inProgress.stream()
                .filter(request -> request.route() != null)
                .collect(Collectors.groupingBy(request -> String.valueOf(request.route())));
        byRoute.keySet().forEach(holders.requests()::route);
        Map<Code, Explanation> found = new EnumMap<>(Code.class);
        Map<Code, Integer> most = new EnumMap<>(Code.class);
        Map<String, Trouble> stillTroubled = new HashMap<>();
        holders.requests().routes().forEach((pattern, route) -> {
            List<Request> requests = byRoute.getOrDefault(pattern, List.of());
            Trouble known = troubles.get(pattern);
            if (!route.takeUsed() && requests.isEmpty() && known == null) {
                return;
            }
            boolean piled = requests.size() >= (known == null ? Math.max(2, Math.min(MANY_REQUESTS, 2 * share)) : 2);
            Map<Code, String> seen = route.rules().judge(now, load(requests, piled));
            if (!piled || seen.isEmpty()) {
                return;
            }
            Trouble trouble = known == null ? new Trouble(new Recent<>(), new Recent<>()) : known;
            stillTroubled.put(pattern, trouble);
            if (trouble.governed().get(now, () -> Holders.areGoverned(requests))) {
                return;
            }
            seen.forEach((code, what) -> {
                if (most.merge(code, requests.size(), Math::max) == requests.size()) {
                    Explanation where =
                            trouble.explanation().get(now, () -> holders.explain(requests, "pile up", share));
                    found.put(code, where.after("On " + pattern + ": " + what));
                }
            });
        });
        troubles = stillTroubled;
        return found;
    }

    private static Rules.Load load(List<Request> requests, boolean piled) {
        return new Rules.Load(
                requests.size(),
                Integer.MAX_VALUE,
                0,
                piled ? Duration.ofNanos(requests.get(0).age()) : Duration.ZERO,
                piled
                        ? requests.stream()
                                .limit(MANY_REQUESTS)
                                .map(Request::thread)
                                .toList()
                        : List.of(),
                false);
    }
}
