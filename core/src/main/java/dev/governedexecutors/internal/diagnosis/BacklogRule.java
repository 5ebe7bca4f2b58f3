package dev.governedexecutors.internal.diagnosis;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.internal.concurrent.BoundedExecutor;
import dev.governedexecutors.internal.logging.Figures;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Notices that actions wait because all of one kind of a pool's background threads are busy. */
public final class BacklogRule {
    private final BoundedExecutor executor;
    private final String message;

    /** How many actions there had been at the last sample. Any of those that has not started is a second late. */
    private long submittedBefore;

    private long lateSince = -1;
    private long sampledAt;

    private BacklogRule(BoundedExecutor executor, String message) {
        this.executor = executor;
        this.message = message;
    }

    public static BacklogRule forCallbacks(BoundedExecutor executor) {
        return new BacklogRule(
                executor,
                "All %d callback threads have been busy for %s, so %d futures of dropped or timed-out tasks are late.%s"
                        + " Give slow stages a pool, as in exceptionallyAsync(stage, pool).");
    }

    public static BacklogRule forInterrupts(BoundedExecutor executor) {
        return new BacklogRule(
                executor,
                "All %d threads that send interrupts have been blocked for %s, so %d interrupts are late.%s"
                        + " An interrupt waits for its task's channel to close; give those reads a timeout.");
    }

    /** Returns the message, if actions are late. */
    public @Nullable String judge(int bound, long now) {
        boolean late = executor.started() < submittedBefore && executor.threads() >= bound;
        lateSince = !late ? -1 : lateSince < 0 ? sampledAt : lateSince;
        submittedBefore = executor.submitted();
        sampledAt = now;
        if (!late) {
            return null;
        }
        Thread thread = executor.latestThread();
        List<Diagnosis.Spot> spots =
                new Stacks(thread == null ? List.of() : List.of(List.of(thread.getStackTrace())), 0, List.of()).spots();
        return String.format(
                Locale.ROOT,
                message,
                bound,
                Figures.time(now - lateSince),
                submittedBefore - executor.started(),
                spots.isEmpty() ? "" : " One is at " + spots.get(0).frame() + ".");
    }
}
