package dev.governedexecutors.autoconfigure.internal.observed;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A pool and a request rule that would keep one route within bounds. */
record SuggestedRule(String route, int size) {
    private static final Pattern FIRST_WORD = Pattern.compile("/(?!api\\b|v\\d+\\b)([A-Za-z][A-Za-z0-9-]{0,30})");
    private static final int LEAST = 10;

    /**
     * Twice what the route has needed at busy times, within what it can be spared.
     *
     * @param usualConcurrency 0 if it is not known
     */
    static SuggestedRule of(String route, double usualConcurrency, int most) {
        int wanted = usualConcurrency == 0 ? 2 * LEAST : (int) Math.max(LEAST, Math.ceil(2 * usualConcurrency));
        return new SuggestedRule(route, Math.max(1, Math.min(most, wanted)));
    }

    /** A pool is a bean, and a bare word may be the name of one of the application's. */
    private String pool() {
        Matcher word = FIRST_WORD.matcher(route);
        return (word.find() ? word.group(1).toLowerCase(Locale.ROOT).replaceAll("-+$", "") : "slow") + "-requests";
    }

    private String settings() {
        return pool() + ": { max-size: " + size + ", max-wait: 500ms }";
    }

    private String rule() {
        return "{ path: '" + route.replace("'", "''") + "', pool: " + pool() + " }";
    }

    /** A sentence on one line, with a space before it. */
    String asAdvice() {
        return " To fence it in, add this to application.yml: executors: { pools: { " + settings() + " }, requests: [ "
                + rule() + " ] }";
    }

    String asBlock() {
        return "executors:\n  pools:\n    " + settings() + "\n  requests:\n    - " + rule() + "\n";
    }
}
