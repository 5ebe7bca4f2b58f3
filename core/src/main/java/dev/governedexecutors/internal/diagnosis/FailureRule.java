package dev.governedexecutors.internal.diagnosis;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Notices that most tasks fail or time out, and that this is more than one bad batch. */
final class FailureRule {
    private static final int LEAST_FAILURES = 6;
    private static final int LEAST_TIMEOUTS = 3;
    private static final int LEAST_SECONDS = 3;

    /** Failures that are further apart than this are not one trouble. */
    private static final long LONGEST_GAP = TimeUnit.SECONDS.toNanos(30);

    private static final long CLEARS_WHEN_IDLE = TimeUnit.SECONDS.toNanos(10);

    /** The last sample before the failures began, while they go on. */
    private @Nullable Sample began;

    private int secondsWithFailures;
    private long lastFailureAt;
    private boolean raised;

    /** Returns what was seen, if the pool is failing. */
    @Nullable
    String judge(Window window) {
        Span last = window.last(1);
        Sample now = last.to();
        long gap = now.at() - lastFailureAt;
        // It takes a majority to raise the finding, and under a quarter in the last three seconds to clear it.
        boolean mended = raised ? isUnder(0.25, window.last(3).counts()) : isUnder(0.5, last.counts());
        if (mended || (now.load().running() == 0 && gap > (raised ? CLEARS_WHEN_IDLE : LONGEST_GAP))) {
            began = null;
            secondsWithFailures = 0;
        }
        if (!mended && bad(last.counts()) > 0) {
            began = began == null ? last.from() : began;
            secondsWithFailures++;
            lastFailureAt = now.at();
        }
        if (began == null) {
            raised = false;
            return null;
        }
        Sample.Counts counts = new Span(began, now).counts();
        raised = secondsWithFailures >= LEAST_SECONDS
                && (bad(counts) >= LEAST_FAILURES || counts.timedOut() >= LEAST_TIMEOUTS);
        if (!raised) {
            return null;
        }
        String how = counts.timedOut() == 0 ? "failed" : counts.failed() == 0 ? "timed out" : "failed or timed out";
        return bad(counts) + " of the last " + (bad(counts) + counts.succeeded()) + " tasks to end have " + how + ".";
    }

    private static long bad(Sample.Counts counts) {
        return counts.failed() + counts.timedOut();
    }

    private static boolean isUnder(double share, Sample.Counts counts) {
        return counts.succeeded() > 0 && (double) bad(counts) <= share * (double) (bad(counts) + counts.succeeded());
    }
}
