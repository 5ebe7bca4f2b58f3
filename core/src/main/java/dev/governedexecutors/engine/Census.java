package dev.governedexecutors.engine;

import dev.governedexecutors.PoolSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Copies a pool's figures out, for everything that reports. */
final class Census {
    private Census() {}

    static PoolSnapshot snapshot(Floor floor) {
        floor.lockAll();
        try {
            long now = floor.clock.now();
            floor.pace.keepUp(now);
            Threads threads = floor.crew.threads;
            Task oldest = floor.backlog.oldest();
            return new PoolSnapshot(
                    floor.settings,
                    floor.lifecycle.state(),
                    floor.active(),
                    floor.backlog.size(),
                    floor.lingering,
                    Math.max(0, floor.freePlaces()),
                    floor.agenda.size(),
                    threads.steals(),
                    threads.size(floor.crew.size()),
                    threads.largest(Math.max(floor.crew.size(), floor.crew.largest())),
                    floor.limit(),
                    oldest == null ? Duration.ZERO : Duration.ofNanos(now - oldest.acceptedAt),
                    floor.ledger.tasks(floor.inbox.taken()),
                    floor.ledger.waits.timing(now),
                    floor.ledger.runs.timing(now),
                    floor.ledger.lastFailure,
                    floor.sampler.diagnosis());
        } finally {
            floor.unlockAsWorker();
        }
    }

    static List<PoolSnapshot.Running> running(Floor floor, int limit) {
        List<PoolSnapshot.Running> tasks = new ArrayList<>();
        floor.lock();
        try {
            long now = floor.clock.now();
            for (Worker worker : floor.crew.workers()) {
                if (worker.task != null) {
                    tasks.add(new PoolSnapshot.Running(worker.thread(), Duration.ofNanos(now - worker.startedAt)));
                }
            }
        } finally {
            floor.unlockAsWorker();
        }
        return tasks.stream()
                .sorted(Comparator.comparing(PoolSnapshot.Running::age).reversed())
                .limit(limit)
                .toList();
    }
}
