package dev.governedexecutors.engine;

import java.util.ArrayList;
import java.util.List;

/**
 * What one holder of the floor's lock must do after letting go of it. <em>Errands</em> keep the pool moving: they start
 * and wake threads. <em>Notices</em> complete futures and write logs, so they run user code and may block.
 */
final class Chores {
    List<Runnable> errands = List.of();
    List<Runnable> notices = List.of();

    private boolean pending;

    void run(Runnable errand) {
        errands = with(errands, errand);
    }

    void tell(Runnable notice) {
        notices = with(notices, notice);
    }

    boolean pending() {
        return pending;
    }

    private List<Runnable> with(List<Runnable> list, Runnable chore) {
        List<Runnable> grown = list.isEmpty() ? new ArrayList<>(2) : list;
        grown.add(chore);
        pending = true;
        return grown;
    }

    static void runAll(List<Runnable> chores) {
        chores.forEach(Guard::run);
    }

    /** Runs each notice on a courier, having first sent another courier for the next, in case this one blocks. */
    static void relay(List<Runnable> notices, int index, Timekeeper clock, Runnable afterEach) {
        clock.handOff(() -> {
            if (index + 1 < notices.size()) {
                relay(notices, index + 1, clock, afterEach);
            }
            Guard.run(notices.get(index));
            afterEach.run();
        });
    }
}
