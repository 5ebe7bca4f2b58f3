package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.limiter.Admission;
import dev.governedexecutors.internal.limiter.LimiterView;
import dev.governedexecutors.internal.limiter.WhenFull;
import dev.governedexecutors.spi.HostedPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** {@link HostedPool#requireRoom()}. Its callers hold resources that the pool's tasks may need, such as connections. */
final class RoomCheck {
    private static final long LEAST_PATIENCE = TimeUnit.SECONDS.toNanos(1);

    private final PoolContext pool;
    private final RejectionHandler rejections;
    private final Semaphore oneWaiter = new Semaphore(1);

    RoomCheck(PoolContext pool, RejectionHandler rejections) {
        this.pool = pool;
        this.rejections = rejections;
    }

    void requireRoom() {
        WhenFull wanted = ThreadSlot.runsFollowUp() ? WhenFull.FOLLOW_UP : rejections.chooseWaitOrRefusal();
        if (wanted != WhenFull.BLOCK) {
            ask(wanted);
        } else if (pool.limiter().hasRoom()) {
            return;
        } else if (oneWaiter.tryAcquire()) {
            try {
                ask(WhenFull.BLOCK);
            } finally {
                oneWaiter.release();
            }
        } else {
            ask(WhenFull.REFUSE);
        }
    }

    private void ask(WhenFull whenFull) {
        Admission answer = pool.limiter().askForRoom(whenFull);
        if (answer instanceof Admission.Blocked blocked) {
            answer = rejections.await(blocked, () -> pool.limiter().inspect(RoomCheck::stalledAt));
        }
        if (answer instanceof Admission.Refused refused) {
            throw pool.exceptionFor(refused.details());
        }
    }

    /** When the pool will count as stuck, unless a task starts or finishes first. */
    private static long stalledAt(LimiterView view) {
        return view.lastProgressAt()
                + Math.max(LEAST_PATIENCE, 3 * view.runTime().p50().toNanos());
    }
}
