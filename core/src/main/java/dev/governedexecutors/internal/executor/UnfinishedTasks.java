package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.LimiterView;
import dev.governedexecutors.internal.limiter.Slot;
import dev.governedexecutors.spi.HostedPool;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** {@link HostedPool#hasUnfinished}: one look at the slots, under the limiter's locks. */
final class UnfinishedTasks {
    private final long runningAfter;
    private final long acceptedBy;
    private final Set<Thread> except = Collections.newSetFromMap(new IdentityHashMap<>(2));
    private boolean anyLeftOut;
    private boolean anyWillEnd;
    private boolean found;

    private UnfinishedTasks(long runningAfter, long acceptedBy, Set<Thread> threads) {
        this.runningAfter = runningAfter;
        this.acceptedBy = Math.min(acceptedBy, Ticker.NEVER - 1);
        except.addAll(threads);
        except.add(Thread.currentThread());
    }

    static boolean exist(Limiter limiter, long runningAfter, long acceptedBy, Set<Thread> except) {
        return limiter.inspect(new UnfinishedTasks(runningAfter, acceptedBy, except)::exist);
    }

    private boolean exist(LimiterView view) {
        view.forEachSlot(this::note);
        boolean queueMoves = !anyLeftOut || anyWillEnd || view.granted() > 0;
        return found
                || (queueMoves && view.oldestWaitingAt() <= acceptedBy)
                || (acceptedBy > view.now() && view.hasWorkOutsideSlots());
    }

    private void note(Slot slot) {
        if (!slot.isBusy()) {
            return;
        }
        if (slot.isLongLived() || slot.acceptedAt() <= runningAfter || except.contains(((HeldSlot) slot).thread())) {
            anyLeftOut = true;
        } else {
            anyWillEnd = true;
            found |= slot.acceptedAt() <= acceptedBy;
        }
    }
}
