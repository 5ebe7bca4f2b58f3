package dev.governedexecutors.internal.overload;

/**
 * A limit for a dependency that fails fast when it has too many calls. Such failures free their slots at once, so the pool
 * never fills and run times show nothing. The sign is that the tasks which fail had started among clearly more others than
 * those which succeed. Bad input fails at any concurrency, and an outage leaves no successes to compare with.
 *
 * <p>The limit goes to just under where the tasks failed. While the pool is overloaded, it rises again by steps that
 * triple, and the sign takes the last step back.
 */
final class FailureLimit {
    private static final int NONE = Integer.MAX_VALUE;
    private static final int LEAST_FAILURES = 16;
    private static final int LEAST_SUCCESSES = 8;

    /** Failures that are further apart than this allows have too little in common. */
    private static final int MOST_TASKS = 512;

    private static final int RUN_TIMES_BEFORE_RISE = 16;

    private final Concurrencies failures = new Concurrencies();
    private final Concurrencies successes = new Concurrencies();

    /** The sign must first show twice running, since the start of an outage can show it once. */
    private boolean suspected;

    private int limit = NONE;
    private int lastStep;
    private long tasksBeforeRise;

    private static final class Concurrencies {
        private int count;
        private double sum;
        private double squares;

        void add(double value) {
            count++;
            sum += value;
            squares += value * value;
        }

        double mean() {
            return sum / count;
        }

        double variance() {
            return Math.max(0, squares / count - mean() * mean());
        }

        void clear() {
            count = 0;
            sum = 0;
            squares = 0;
        }
    }

    /** {@link Integer#MAX_VALUE} if there is none. */
    int limit() {
        return limit;
    }

    void lift() {
        limit = NONE;
        lastStep = 0;
    }

    /** A task has ended that had started as one of so many. */
    void record(int concurrency, boolean succeeded, boolean overloaded) {
        (succeeded ? successes : failures).add(concurrency);
        boolean comparable = failures.count >= LEAST_FAILURES && successes.count >= LEAST_SUCCESSES;
        if (comparable || failures.count + successes.count >= MOST_TASKS) {
            boolean sign = comparable
                    && failures.mean() - successes.mean() > Math.sqrt((failures.variance() + successes.variance()) / 2);
            if (sign && (suspected || limit != NONE)) {
                limit = Math.max(1, lastStep > 0 ? limit - lastStep : (int) Math.round(failures.mean()) - 1);
                lastStep = 0;
                tasksBeforeRise = (long) RUN_TIMES_BEFORE_RISE * limit + 2 * LEAST_FAILURES;
            }
            suspected = sign;
            failures.clear();
            successes.clear();
        }
        if (limit != NONE && --tasksBeforeRise <= 0 && overloaded && concurrency >= limit) {
            lastStep = Math.max(3 * lastStep, 1 + limit / 16);
            limit += lastStep;
            tasksBeforeRise = (long) limit + LEAST_FAILURES + LEAST_SUCCESSES;
        }
    }
}
