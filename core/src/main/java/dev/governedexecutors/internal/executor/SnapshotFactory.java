package dev.governedexecutors.internal.executor;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.internal.limiter.Limiter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies a pool's figures out, for everything that reports. */
final class SnapshotFactory {
    private SnapshotFactory() {}

    private record Snapshot(
            PoolSettings settings,
            State state,
            int active,
            int queued,
            int lingering,
            int queueRemaining,
            int scheduled,
            long steals,
            int poolSize,
            int largestPoolSize,
            int limit,
            Duration oldestWait,
            Tasks tasks,
            Timing waitTime,
            Timing runTime,
            @Nullable Failure lastFailure,
            Diagnosis diagnosis)
            implements PoolSnapshot {}

    private record RunningTask(Thread thread, Duration age) implements PoolSnapshot.Running {}

    static PoolSnapshot snapshot(PoolContext pool, ThreadSource threads) {
        long steals = threads.steals();
        return pool.limiter()
                .inspect(view -> new Snapshot(
                        view.settings().source(),
                        view.state(),
                        view.active(),
                        view.queued(),
                        view.lingering(),
                        view.freePlaces(),
                        view.scheduled(),
                        steals,
                        threads.size(view.runners()),
                        threads.largest(view.largestRunners()),
                        view.limit(),
                        Duration.ofNanos(Math.max(0, view.now() - view.oldestQueuedAt())),
                        view.tasks(),
                        view.waitTime(),
                        view.runTime(),
                        view.lastFailure(),
                        pool.findings().diagnosis()));
    }

    static List<PoolSnapshot.Running> running(Limiter limiter, int limit) {
        List<PoolSnapshot.Running> tasks = limiter.inspect(view -> {
            List<PoolSnapshot.Running> all = new ArrayList<>();
            view.forEachSlot(slot -> {
                if (slot.ticket() != null) {
                    all.add(new RunningTask(
                            ((HeldSlot) slot).thread(), Duration.ofNanos(view.now() - slot.startedAt())));
                }
            });
            return all;
        });
        return tasks.stream()
                .sorted(Comparator.comparing(PoolSnapshot.Running::age).reversed())
                .limit(limit)
                .toList();
    }
}
