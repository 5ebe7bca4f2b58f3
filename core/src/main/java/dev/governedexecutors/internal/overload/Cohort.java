package dev.governedexecutors.internal.overload;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Tasks that started one after another at one limit. To judge by who started, and to wait for three in four of them, gives
 * a fair sample. The first tasks to <em>end</em> after a change are the short ones.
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
     * What a cohort has shown. Each mean is a {@link TrimmedMean}.
     *
     * @param variance of {@code meanLog}, times the number of tasks
     * @param unfinished the share of its tasks that were not waited for, and would have counted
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

    /** Whether the tasks that still run are all among those that a {@link TrimmedMean} leaves out, or are not worth waiting for. */
    boolean hasEnded(long now, double usualMean) {
        if (running == 0 || (double) (now - lastStart) > PATIENCE * usualMean) {
            return true;
        }
        long youngest = 0;
        for (Member member : members) {
            youngest = member.run == 0 && !member.withdrawn ? now - member.start : youngest;
        }
        int timed = running;
        int shorter = 0;
        for (Member member : members) {
            if (member.run > 0 && !trivial.includes(member.run)) {
                timed++;
                shorter += member.run <= youngest ? 1 : 0;
            }
        }
        return shorter >= TrimmedMean.kept(timed);
    }

    /** The least that its {@link Result#mean} can come to; 0 if it has too few tasks to tell. */
    double meanSoFar(long now) {
        double[] times = times(now);
        return times.length < 4 ? 0 : TrimmedMean.of(times);
    }

    /** Each task that still runs is taken to end now. */
    Result result(long now) {
        double[] all = times(now);
        double[] logs =
                Arrays.stream(trivial.withoutTrivial(all)).map(Math::log).toArray();
        int missing = Math.max(0, running - (logs.length - TrimmedMean.kept(logs.length)));
        return new Result(
                logs.length,
                TrimmedMean.of(all),
                TrimmedMean.of(logs),
                TrimmedMean.variance(logs),
                (double) missing / Math.max(1, logs.length),
                disturbance);
    }

    private double[] times(long now) {
        return members.stream()
                .filter(member -> !member.withdrawn)
                .mapToDouble(member -> (double) (member.run > 0 ? member.run : Math.max(1, now - member.start)))
                .toArray();
    }
}
