package dev.governedexecutors.autoconfigure.internal.observed;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.autoconfigure.internal.observed.Examiner.Explanation;
import dev.governedexecutors.autoconfigure.internal.observed.Requests.Request;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** HikariCP does not say who has its connections, so this goes by the threads' stacks. */
record ConnectionHolders(Holders holders) {
    private static final int MOST_STACKS = 256;

    static String describe(Figures figures) {
        return figures.active() + " of " + figures.max() + " connections are in use, and " + figures.queued()
                + " threads wait for one.";
    }

    Explanation explain(Figures figures) {
        int max = requireNonNull(figures.max());
        if (2 * figures.active() < max) {
            return new Explanation(" The pool cannot open more, so look at the database and the network.", null);
        }
        List<Request> requests = holders.requests().inProgress();
        Map<ConnectionUse, List<Request>> byUse =
                requests.stream().limit(MOST_STACKS).collect(Collectors.groupingBy(request -> useBy(request.thread())));
        List<Request> holding = byUse.getOrDefault(ConnectionUse.HOLDS, List.of());
        Set<Thread> serving = requests.stream().map(Request::thread).collect(Collectors.toSet());
        List<Thread> others = Holders.platformThreads().stream()
                .filter(thread -> !serving.contains(thread))
                .limit(MOST_STACKS)
                .filter(thread -> useBy(thread) == ConnectionUse.HOLDS)
                .toList();
        if (others.size() > holding.size() && 2 * others.size() >= figures.active()) {
            return new Explanation(
                    " " + others.size() + " threads that serve no request hold them." + holders.whereStand(others)
                            + " Put that work under a pool with limited-by, or @Governed on that method.",
                    null);
        }
        if (2 * holding.size() >= figures.active()) {
            return holders.explain(holding, "hold a connection", max / 2);
        }
        // Under open-in-view, or with plain JDBC, a stack does not show the connection. So guess the oldest requests.
        List<Request> likely = Stream.concat(
                        holding.stream(), byUse.getOrDefault(ConnectionUse.UNKNOWN, List.of()).stream())
                .limit(figures.active())
                .toList();
        return holders.explain(likely, "seem to hold a connection", max / 2);
    }

    private static ConnectionUse useBy(Thread thread) {
        return ConnectionUse.in(Holders.stackOf(thread));
    }
}
