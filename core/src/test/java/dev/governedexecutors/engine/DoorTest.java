package dev.governedexecutors.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolHost;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.engine.sync.Mutex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Two races between a producer and a worker that are too narrow to leave to chance, taken step by step. */
class DoorTest {
    private static final Duration KEEP_ALIVE = Duration.ofMillis(1);
    private static final PoolSettings SETTINGS =
            GovernedExecutor.builder("door").maxSize(1).keepAlive(KEEP_ALIVE).settings();

    private final FakeClock clock = new FakeClock();
    private final List<Worker> hired = new ArrayList<>();
    private final Pool pool = Pool.start(SETTINGS, hired::add, null, new PoolHost() {}, clock);
    private final Floor floor = pool.floor;

    private Worker hire() {
        pool.execute(() -> {});
        return hired.get(0);
    }

    @Test
    void aTaskThatComesJustBeforeTheBellIsHungStillWakesTheWorker() {
        Worker worker = hire();
        worker.attach(new Thread(() -> {}));
        assertThat(worker.perform(worker.seek())).isNull();

        floor.lock();
        floor.crew.report(worker);
        assertThat(floor.begin(worker, 0)).isNull();
        assertThat(floor.door.offer(new Task(null), Route.PLAIN)).isTrue();
        floor.crew.rest(worker, false);
        assertThat(floor.door.bell).hasValue(worker);
        floor.unlockAsWorker();

        assertThat(floor.door.bell).as("the bell, once rung").hasNullValue();
    }

    @Test
    void aWorkerCannotRetireWhileAProducerIsInTheDoor() throws Exception {
        Thread thread = new Thread(hire());
        thread.setDaemon(true);
        thread.start();
        await().until(() -> floor.door.bell.get() != null);

        floor.door.lock();
        clock.skip(KEEP_ALIVE);
        await().until(() -> !thread.isAlive() || waitsForTheDoor(thread));
        assertThat(thread.isAlive()).isTrue();
        floor.door.unlock(null);

        thread.join();
        assertThat(pool.snapshot().poolSize()).isZero();
    }

    private boolean waitsForTheDoor(Thread thread) {
        return LockSupport.getBlocker(thread) instanceof Mutex lock && lock != floor;
    }
}
