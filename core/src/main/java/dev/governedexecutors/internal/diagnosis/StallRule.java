package dev.governedexecutors.internal.diagnosis;

import dev.governedexecutors.internal.logging.Figures;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells a pool that is stuck from one whose tasks are merely long: those use CPU, move in their code, or are usual. */
final class StallRule {
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(5);
    private static final long PATIENCE_WITH_PAUSES = TimeUnit.SECONDS.toNanos(60);
    private static final long FIRST_LOOK = TimeUnit.SECONDS.toNanos(1);

    /** A thread that is blocked uses less than this part of a CPU. */
    private static final double WORKING = 0.002;

    private @Nullable Stacks before;
    private long stillSince;

    /** Returns the message, if the pool is stalled. */
    @Nullable
    String judge(Span last, double usualRun, Supplier<Stacks> look) {
        Sample now = last.to();
        if (now.quiet() < FIRST_LOOK) {
            before = null;
            return null;
        }
        Stacks stacks = look.get();
        boolean computing = (double) (now.cpu().watched() - last.from().cpu().watched())
                > WORKING * (double) last.length() * Math.max(1, stacks.traces().size());
        if (before == null || computing || !before.traces().equals(stacks.traces())) {
            stillSince = now.at();
        }
        before = stacks;
        long patience = stacks.areAllPausing() ? PATIENCE_WITH_PAUSES : PATIENCE;
        if ((double) now.quiet() < Math.max((double) patience, 3 * usualRun) || now.at() - stillSince < PATIENCE / 2) {
            return null;
        }
        return "No task has finished for " + Figures.time(now.quiet()) + ", with " + now.active() + " running and "
                + now.queued() + " waiting." + stacks.describe()
                + " Find what they wait for, and give that call a timeout; more threads would get stuck too.";
    }
}
