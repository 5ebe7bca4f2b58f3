package dev.governedexecutors.engine;

import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.engine.diagnosis.Sample;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A pool's counts and times. Guarded by the floor's lock. */
@SuppressWarnings("EnumOrdinal") // Arrays of counts, private to this class.
final class Ledger {
    private static final Reason[] REASONS = Reason.values();

    final Histogram waits = new Histogram();
    final Histogram runs = new Histogram();

    /** Submissions that did not come through the inbox. */
    long submittedDirectly;

    PoolSnapshot.@Nullable Failure lastFailure;

    /** Tasks rejected, evicted or expired for want of room or time. */
    long turnedAway;

    // Of the tasks that are not long-lived.
    long lastEndAt;
    private long finished;
    private long runTotal;
    private long grades;
    private long squaredGrades;

    private final long[] outcomes = new long[Outcome.values().length];
    private final long[] rejections = new long[REASONS.length];
    private final long[] drops = new long[REASONS.length];

    void count(Outcome outcome, @Nullable Reason reason) {
        if (reason == null) {
            outcomes[outcome.ordinal()]++;
        } else {
            (outcome == Outcome.REJECTED ? rejections : drops)[reason.ordinal()]++;
        }
    }

    void refusedAtDoor(long tasks) {
        submittedDirectly += tasks;
        turnedAway += tasks;
        rejections[Reason.QUEUE_FULL.ordinal()] += tasks;
    }

    void ran(long run, int grade, long now) {
        lastEndAt = now;
        finished++;
        runTotal += run;
        grades += grade;
        squaredGrades += (long) grade * grade;
    }

    long finished() {
        return finished;
    }

    Sample.RunTimes runTimes() {
        return new Sample.RunTimes(finished, runTotal, grades, squaredGrades);
    }

    PoolSnapshot.Tasks tasks(long submittedByInbox) {
        return new PoolSnapshot.Tasks(
                submittedByInbox + submittedDirectly,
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
