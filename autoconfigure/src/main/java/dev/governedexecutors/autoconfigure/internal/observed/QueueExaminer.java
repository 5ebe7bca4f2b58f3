package dev.governedexecutors.autoconfigure.internal.observed;

import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.Diagnosis.Code;
import dev.governedexecutors.spi.Rules;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** For a pool that shows only how full it is: it is saturated while work keeps waiting for it. */
final class QueueExaminer implements Examiner {
    private final Rules rules = Rules.startingAt(0);
    private final Recent<Explanation> explanation = new Recent<>();
    private final Function<Figures, String> seen;
    private final Function<Figures, Explanation> explain;
    private final Supplier<List<Thread>> workerThreads;

    QueueExaminer(Function<Figures, String> seen, Function<Figures, Explanation> explain) {
        this(seen, explain, List::of);
    }

    /** @param workerThreads the pool's threads, if a queue is normal while they compute */
    QueueExaminer(
            Function<Figures, String> seen,
            Function<Figures, Explanation> explain,
            Supplier<List<Thread>> workerThreads) {
        this.seen = seen;
        this.explain = explain;
        this.workerThreads = workerThreads;
    }

    @Override
    public Map<Code, Explanation> examine(long now, Figures figures) {
        int queued = requireNonNullElse(figures.queued(), 0);
        List<Thread> threads = queued == 0 ? List.of() : workerThreads.get();
        Rules.Load load = new Rules.Load(
                figures.active(),
                requireNonNullElse(figures.max(), Integer.MAX_VALUE),
                queued,
                Duration.ZERO,
                threads,
                !threads.isEmpty());
        String lasted = rules.judge(now, load).get(Code.SATURATED);
        return lasted == null
                ? Map.of()
                : Map.of(
                        Code.SATURATED,
                        explanation.get(now, () -> explain.apply(figures)).after(seen.apply(figures) + " " + lasted));
    }
}
