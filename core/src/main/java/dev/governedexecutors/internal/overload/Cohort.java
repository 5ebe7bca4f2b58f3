package dev.governedexecutors.internal.overload;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Tasks that started one after another at one limit. To judge by who started, and to wait for the slow ones, gives a fair
 * sample. The first tasks to <em>end</em> after a change are the short ones.
 */
public final class Cohort {
    /** A task that has run this many means is not waited for. */
    private static final int PATIENCE = 16;

    private final int limit;
    private final int size;
    private final TrivialTasks trivial;
    private final List<Member> members = new ArrayList<>();
    private int running;
    private long lastStart;
    private int endedTrivial;
    private long timeRun;
    private double disturbance;

    /** One task of a cohort. */
    public final class Member {
        private final long start;
        private long run;
        private boolean withdrawn;

        private Member(long start) {
            this.start = start;
        }

        void ended(long nanos) {
            run = Math.max(1, nanos);
            timeRun += run;
            endedTrivial += trivial.includes(run) ? 1 : 0;
            running--;
        }

        /** It has ended in a way that says nothing about run times. */
        public void withdraw() {
            withdrawn = true;
            running--;
        }
    }

    /**
     * What a cohort has shown.
     *
     * @param variance of the logarithm of one run time
     * @param unfinished the share of its tasks that were not waited for
     * @param disturbance how far a change of limit may have moved the mean logarithm
     */
    record Result(int tasks, double mean, double meanLog, double variance, double unfinished, double disturbance) {}

    /** @param timed how many tasks it needs, apart from trivial ones */
    Cohort(int limit, int timed, TrivialTasks trivial) {
        this.limit = limit;
        this.size = trivial.tasksFor(timed);
        this.trivial = trivial;
    }

    int limit() {
        return limit;
    }

    boolean isFull() {
        return members.size() == size;
    }

    Member enrol(long now) {
        Member member = new Member(now);
        members.add(member);
        running++;
        lastStart = now;
        return member;
    }

    /** Another limit is in force, which may slow or speed the tasks that still run. */
    void disturb(int otherLimit) {
        double share = (double) running / Math.max(1, members.size() - endedTrivial);
        // A higher limit fills at once, but a lower one takes effect only as those same tasks end.
        double change =
                otherLimit > limit ? Math.log((double) otherLimit / limit) : Math.log((double) limit / otherLimit) / 4;
        disturbance = Math.max(disturbance, share * change);
    }

    /** Whether only tasks far longer than the others still run. */
    boolean hasMostlyEnded(long now) {
        int ended = members.size() - running - endedTrivial;
        return isFull()
                && (running == 0 || (running < ended && (double) (now - lastStart) > 1.25 * (double) timeRun / ended));
    }

    boolean hasEnded(long now, double usualMean) {
        return running == 0 || (double) (now - lastStart) > PATIENCE * usualMean;
    }

    /** The least that its mean run time can come to, without its longest task; 0 if it has too few to tell. */
    double meanSoFar(long now) {
        double[] times = times(now);
        double sum = 0;
        double longest = 0;
        for (double time : times) {
            sum += time;
            longest = Math.max(longest, time);
        }
        return times.length < 4 ? 0 : (sum - longest) / (times.length - 1);
    }

    /** Each task that still runs is taken to end now. */
    Result result(long now) {
        double[] all = times(now);
        double mean = Arrays.stream(all).average().orElse(0);
        double[] logs =
                Arrays.stream(trivial.withoutTrivial(all)).map(Math::log).toArray();
        double variance = 0;
        for (int i = 1; i < logs.length; i++) {
            // Differences between neighbours show the noise, and hardly show a change in the middle of the cohort.
            variance += Math.pow(logs[i] - logs[i - 1], 2) / (2 * (logs.length - 1));
        }
        double meanLog = Arrays.stream(logs).average().orElse(0);
        return new Result(
                logs.length, mean, meanLog, variance, (double) running / Math.max(1, logs.length), disturbance);
    }

    private double[] times(long now) {
        return members.stream()
                .filter(member -> !member.withdrawn)
                .mapToDouble(member -> (double) (member.run > 0 ? member.run : Math.max(1, now - member.start)))
                .toArray();
    }
}
