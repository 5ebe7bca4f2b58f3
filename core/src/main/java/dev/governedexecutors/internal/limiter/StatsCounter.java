package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.internal.concurrent.Padded;
import dev.governedexecutors.internal.diagnosis.RunTimes;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A limiter's counts and times. Counting allocates nothing. */
@SuppressWarnings("EnumOrdinal") // Arrays of counts, private to this class.
final class StatsCounter extends Padded {
    private static final Reason[] REASONS = Reason.values();

    private final Histogram waits = new Histogram();
    private final Histogram runs = new Histogram();
    private final long[] outcomes = new long[Outcome.values().length];
    private final long[] rejections = new long[REASONS.length];
    private final long[] drops = new long[REASONS.length];

    /** Those that did not come through the submission queue. */
    private long directSubmissions;

    private long turnedAway;
    private long evictedByPolicy;
    private PoolSnapshot.@Nullable Failure lastFailure;

    // Of the time that slots were busy with tickets that are not long-lived.
    private long lastFinishedAt;
    private long finished;
    private long busyTotal;
    private long grades;
    private long squaredGrades;

    private record TaskCounts(
            long submitted,
            long succeeded,
            long failed,
            long timedOut,
            long cancelled,
            long callerRan,
            Map<Reason, Long> rejections,
            Map<Reason, Long> drops)
            implements PoolSnapshot.Tasks {}

    Histogram waits() {
        return waits;
    }

    Histogram runs() {
        return runs;
    }

    void countDirectSubmission() {
        directSubmissions++;
    }

    void count(Outcome outcome, @Nullable Reason reason) {
        if (reason == null) {
            outcomes[outcome.ordinal()]++;
        } else {
            (outcome == Outcome.REJECTED ? rejections : drops)[reason.ordinal()]++;
        }
    }

    /** A ticket was rejected, evicted or expired for want of room or time. */
    void countTurnedAway() {
        turnedAway++;
    }

    void countEvictedByPolicy() {
        evictedByPolicy++;
    }

    long evictedByPolicy() {
        return evictedByPolicy;
    }

    void countRefusedWhileFull(long tickets) {
        directSubmissions += tickets;
        turnedAway += tickets;
        rejections[Reason.QUEUE_FULL.ordinal()] += tickets;
    }

    /** The whole life of a call that started at once and succeeded. */
    void countCachedCall(long run, long end) {
        countDirectSubmission();
        count(Outcome.SUCCEEDED, null);
        waits.record(0, end);
        runs.record(run, end);
        countFinished(run, end);
    }

    void countFinished(long busyTime, long now) {
        long grade = Histogram.bucketOf(busyTime);
        lastFinishedAt = Math.max(lastFinishedAt, now);
        finished++;
        busyTotal += busyTime;
        grades += grade;
        squaredGrades += grade * grade;
    }

    void setLastFailure(PoolSnapshot.Failure failure) {
        lastFailure = failure;
    }

    PoolSnapshot.@Nullable Failure lastFailure() {
        return lastFailure;
    }

    long directSubmissions() {
        return directSubmissions;
    }

    long turnedAway() {
        return turnedAway;
    }

    long finished() {
        return finished;
    }

    long lastFinishedAt() {
        return lastFinishedAt;
    }

    RunTimes runTimes() {
        return new RunTimes(finished, busyTotal, grades, squaredGrades);
    }

    PoolSnapshot.Tasks tasks(long submitted) {
        return new TaskCounts(
                submitted,
                outcomes[Outcome.SUCCEEDED.ordinal()],
                outcomes[Outcome.FAILED.ordinal()],
                outcomes[Outcome.TIMED_OUT.ordinal()],
                outcomes[Outcome.CANCELLED.ordinal()],
                outcomes[Outcome.CALLER_RAN.ordinal()],
                byReason(rejections),
                byReason(drops));
    }

    private static Map<Reason, Long> byReason(long[] counts) {
        Map<Reason, Long> map = null;
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] != 0) {
                map = map != null ? map : new EnumMap<>(Reason.class);
                map.put(REASONS[i], counts[i]);
            }
        }
        return map == null ? Map.of() : Collections.unmodifiableMap(map);
    }
}
