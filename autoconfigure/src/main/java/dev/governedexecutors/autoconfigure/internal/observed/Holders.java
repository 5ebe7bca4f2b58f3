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
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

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
        return areGoverned(
                holders, stacksOf(holders.stream().map(Request::thread).toList()));
    }

    /** @param stacks those of the first requests */
    private static boolean areGoverned(List<Request> holders, List<List<StackTraceElement>> stacks) {
        return holdsForMost(
                stacks.size(),
                i -> holders.get(i).pool() != null
                        || stacks.get(i).stream()
                                .anyMatch(frame -> frame.getClassName().equals(GOVERNED_CALL)));
    }

    private static boolean holdsForMost(int count, IntPredicate test) {
        return 2 * IntStream.range(0, count).filter(test).count() > count;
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
        List<List<StackTraceElement>> stacks =
                stacksOf(commonest.stream().map(Request::thread).toList());
        String text = " " + commonest.size() + " of the " + holders.size() + " requests that " + what
                + (route == null ? " have not reached a controller." : " are for " + route + ".")
                + FindingLog.describe(stacks, applicationPackages);
        if (holdsForMost(stacks.size(), i -> ConnectionUse.in(stacks.get(i)) == ConnectionUse.WAITS)) {
            return new Explanation(
                    text + " They wait for a database connection, so see the finding of that pool.", null);
        }
        if (areGoverned(commonest, stacks)) {
            String pool = Objects.requireNonNullElse(commonest.get(0).pool(), "");
            return new Explanation(
                    text + " They are under " + (pool.isEmpty() ? "a governed pool" : "pool '" + pool + "'")
                            + " already, so lower its max-size.",
                    null);
        }
        Requests.Route known = route == null ? null : requests.route(route);
        return route == null || known == null
                ? new Explanation(text + " Put @Governed on that method, to limit it.", null)
                : new Explanation(text, SuggestedRule.of(route, known.rules().usualConcurrency(), most));
    }
}
