package dev.governedexecutors.autoconfigure.internal.observed;

import dev.governedexecutors.autoconfigure.internal.observed.Examiner.Explanation;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;

/** The JDK's common pool. Parallel streams fill it by design, so only workers that block are trouble. */
final class CommonPoolLibrary extends SinglePoolLibrary {
    private final Holders holders;

    CommonPoolLibrary(Holders holders) {
        this.holders = holders;
    }

    @Override
    List<ObservedPool> find() {
        return List.of(new ObservedPool(
                "commonPool",
                "fork-join",
                CommonPoolLibrary::figures,
                new QueueExaminer(
                        figures -> figures.queued() + " tasks wait for its " + figures.max()
                                + " threads, which are blocked and not computing.",
                        figures -> new Explanation(
                                holders.whereStand(workers())
                                        + " Declare a pool for that work, and pass it as in supplyAsync(task, pool).",
                                null),
                        CommonPoolLibrary::workers)));
    }

    private static Figures figures() {
        ForkJoinPool pool = ForkJoinPool.commonPool();
        long queued = pool.getQueuedSubmissionCount() + pool.getQueuedTaskCount();
        return new Figures(
                pool.getActiveThreadCount(), pool.getParallelism(), (int) Math.min(queued, Integer.MAX_VALUE));
    }

    private static List<Thread> workers() {
        return Holders.platformThreads().stream()
                .filter(thread ->
                        thread instanceof ForkJoinWorkerThread worker && worker.getPool() == ForkJoinPool.commonPool())
                .toList();
    }
}
