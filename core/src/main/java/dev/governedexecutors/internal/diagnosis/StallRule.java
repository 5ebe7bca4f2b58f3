package dev.governedexecutors.internal.diagnosis;

import dev.governedexecutors.internal.logging.Figures;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells a pool that is stuck from one whose tasks are merely long: those use CPU, move in their code, or are usual. */
final class StallRule {
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(5);

    // Until a first task has finished, nothing says how long they usually take.
    private static final long FIRST_PATIENCE = TimeUnit.SECONDS.toNanos(8);
    private static final long FIRST_PATIENCE_WITH_PAUSES = TimeUnit.SECONDS.toNanos(60);

    private static final long FIRST_LOOK = TimeUnit.SECONDS.toNanos(1);

    /** For so long after a stall, long tasks that end are taken to be the ones that were stuck. */
    private static final long AFTERMATH = TimeUnit.SECONDS.toNanos(10);

    /** A thread that is blocked uses less than this part of a CPU. */
    private static final double WORKING = 0.002;

    private final String noun;
    private @Nullable Stacks before;
    private long stillSince;
    private long stalledAt = -AFTERMATH;
    private double usualRun;

    /** Whether the last tasks to end were those of a stall, with more work waiting behind them. */
    private boolean mayBeBatch = true;

    StallRule(String noun) {
        this.noun = noun;
    }

    /** Whether nothing has finished for longer than is usual, if not yet for long enough to call it a stall. */
    boolean isSuspected(Sample now) {
        return now.quiet() >= (usualRun == 0 ? Window.LENGTH : Math.max(FIRST_LOOK, overdue()));
    }

    private long overdue() {
        return (long) (3 * usualRun);
    }

    /** Returns what was seen, if the pool is stalled. */
    @Nullable
    String judge(Span last, Supplier<Stacks> look) {
        learn(last);
        Sample now = last.to();
        if (now.quiet() < FIRST_LOOK) {
            before = null;
            return null;
        }
        Stacks stacks = look.get();
        boolean computing = (double) (now.cpu().watched() - last.from().cpu().watched())
                > WORKING * (double) last.length() * Math.max(1, stacks.traces().size());
        if (before == null || computing || !stacks.traces().containsAll(before.traces())) {
            stillSince = now.at();
        }
        before = stacks;
        boolean first = now.runs().count() == 0;
        long patience = !first ? PATIENCE : stacks.areAllPausing() ? FIRST_PATIENCE_WITH_PAUSES : FIRST_PATIENCE;
        // A sample comes up to a second late.
        if (now.quiet() < Math.max(patience, overdue() - FIRST_LOOK) || now.at() - stillSince < PATIENCE / 2) {
            return null;
        }
        stalledAt = now.at();
        String load = now.load().active() + " running"
                + (now.load().queued() == 0 ? "" : " and " + now.load().queued() + " waiting");
        return first
                ? "No " + noun + " has finished yet, after " + Figures.time(now.quiet()) + " with " + load
                        + ". There is no earlier run time to compare with, so they may be merely long."
                : "No " + noun + " has finished for " + Figures.time(now.quiet()) + ", with " + load + ".";
    }

    /** The tasks that end a stall are not usual, unless they are all that there has lately been, as in a batch. */
    private void learn(Span last) {
        if (last.runs().count() == 0) {
            return;
        }
        double mean = last.runs().mean();
        boolean wereStuck = last.to().at() - stalledAt < AFTERMATH && mean > Math.max(usualRun, PATIENCE / 3.0);
        if (!wereStuck) {
            usualRun = Math.max(mean, (usualRun + mean) / 2);
            mayBeBatch = false;
        } else if (last.from().at() == stalledAt) {
            boolean moreWaits = last.to().load().queued() > 0;
            usualRun = mayBeBatch && moreWaits ? mean : usualRun;
            mayBeBatch = moreWaits || usualRun == 0;
        }
    }
}
