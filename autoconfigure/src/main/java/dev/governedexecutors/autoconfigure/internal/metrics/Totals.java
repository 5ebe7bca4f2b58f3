package dev.governedexecutors.autoconfigure.internal.metrics;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSnapshot;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The counts behind one name's counters and timers. They outlast a pool that has closed, so that a registry can still send
 * its last step, and go on from there if another pool takes the name.
 */
final class Totals {
    private final List<ToDoubleFunction<PoolSnapshot>> figures = new CopyOnWriteArrayList<>();
    private final Runnable onReadAfterClose;

    /** The figure whose reads after the close are reported. It cannot be fixed, since a filter may deny any meter. */
    private final AtomicInteger firstRead = new AtomicInteger(-1);

    private volatile State state;

    /** The pool that has the name now, if any, and what earlier ones had counted. */
    private record State(@Nullable GovernedExecutor pool, List<Double> earlier) {}

    Totals(GovernedExecutor pool, Runnable onReadAfterClose) {
        this.state = new State(pool, List.of());
        this.onReadAfterClose = onReadAfterClose;
    }

    /** The function for a meter. Each read takes a fresh snapshot. */
    ToDoubleFunction<Totals> of(ToDoubleFunction<PoolSnapshot> figure) {
        int index = figures.size();
        figures.add(figure);
        return totals -> totals.read(index);
    }

    private double read(int index) {
        State now = state;
        if (now.pool() == null && index == firstRead.updateAndGet(first -> first < 0 ? index : first)) {
            onReadAfterClose.run();
        }
        return valueIn(now, index);
    }

    private double valueIn(State now, int index) {
        GovernedExecutor pool = now.pool();
        return (index < now.earlier().size() ? now.earlier().get(index) : 0)
                + (pool == null ? 0 : figures.get(index).applyAsDouble(pool.snapshot()));
    }

    /** Keeps what has been counted, and goes on with that pool or with none. */
    void continueWith(@Nullable GovernedExecutor next) {
        State now = state;
        state = new State(
                next,
                IntStream.range(0, figures.size())
                        .mapToObj(index -> valueIn(now, index))
                        .toList());
    }
}
