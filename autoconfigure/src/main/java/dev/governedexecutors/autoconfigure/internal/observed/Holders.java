package dev.governedexecutors.autoconfigure.internal.observed;

import dev.governedexecutors.autoconfigure.internal.observed.Examiner.Explanation;
import dev.governedexecutors.autoconfigure.internal.observed.Requests.Request;
import dev.governedexecutors.spi.FindingLog;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Names the route and the line of the application that hold a pool. It reads stacks, so it is for times of trouble. */
record Holders(Requests requests, List<String> applicationPackages) {
    private static final int MOST_STACKS = 32;
    private static final String GOVERNED_CALL = "dev.governedexecutors.internal.executor.Calls";

    static List<StackTraceElement> stackOf(Thread thread) {
        return Arrays.asList(thread.getStackTrace());
    }

    static List<Thread> platformThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[root.activeCount() + 16];
        return Arrays.asList(threads).subList(0, root.enumerate(threads));
    }

    /** See {@link FindingLog#describe}. */
    String whereStand(List<Thread> threads) {
        return FindingLog.describe(stacksOf(threads), applicationPackages);
    }

    private static List<List<StackTraceElement>> stacksOf(List<Thread> threads) {
        return threads.stream().limit(MOST_STACKS).map(Holders::stackOf).toList();
    }

    /** Whether most of those requests are limited already, by a rule or inside a governed call. */
    static boolean areGoverned(List<Request> holders) {
        List<Request> sampled = holders.stream().limit(MOST_STACKS).toList();
        long governed = sampled.stream()
                .filter(request -> request.pool() != null
                        || stackOf(request.thread()).stream()
                                .anyMatch(frame -> frame.getClassName().equals(GOVERNED_CALL)))
                .count();
        return 2 * governed > sampled.size();
    }

    /**
     * Explains the commonest route among those requests.
     *
     * @param what they do, as in "hold a thread"
     * @param most the most slots that the route could be spared
     */
    Explanation explain(List<Request> holders, String what, int most) {
        List<Request> commonest = holders.stream()
                .collect(Collectors.groupingBy(request -> Optional.ofNullable(request.route())))
                .entrySet()
                .stream()
                .max(Comparator.comparingInt(route -> route.getValue().size()))
                .map(Map.Entry::getValue)
                .orElse(List.of());
        if (commonest.isEmpty()) {
            return new Explanation(" No request was seen to " + what + ".", null);
        }
        String route = commonest.get(0).route();
        List<Thread> threads = commonest.stream().map(Request::thread).toList();
        String text = " " + commonest.size() + " of the " + holders.size() + " requests that " + what
                + (route == null ? " have not reached a controller." : " are for " + route + ".")
                + whereStand(threads);
        if (ConnectionHolders.mostWait(stacksOf(threads))) {
            return new Explanation(
                    text + " They wait for a database connection, so see the finding of that pool.", null);
        }
        if (areGoverned(commonest)) {
            String pool = Objects.requireNonNullElse(commonest.get(0).pool(), "");
            return new Explanation(
                    text + " They are under " + (pool.isEmpty() ? "a governed pool" : "pool '" + pool + "'")
                            + " already, so lower its max-size.",
                    null);
        }
        Requests.Route known = route == null ? null : requests.route(route);
        return route == null || known == null
                ? new Explanation(text + " Put @Governed on that method, to limit it.", null)
                : new Explanation(text, Fence.of(route, known.rules().usualConcurrency(), most));
    }
}
