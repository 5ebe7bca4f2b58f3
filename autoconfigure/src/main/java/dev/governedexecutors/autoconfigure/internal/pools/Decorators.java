package dev.governedexecutors.autoconfigure.internal.pools;

import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.CompositeTaskDecorator;

/** One pool's task decorators. They are looked up late, since one may need a bean that needs the pool. */
final class Decorators {
    private final Supplier<List<TaskDecorator>> lookup;

    /** Two threads may both look, so that neither holds a lock while Spring creates beans. */
    private volatile @Nullable Found found;

    private record Found(@Nullable UnaryOperator<Runnable> composite) {}

    Decorators(Supplier<List<TaskDecorator>> lookup) {
        this.lookup = lookup;
    }

    /** Null if there are none. */
    @Nullable
    UnaryOperator<Runnable> composite() {
        Found known = found;
        if (known == null) {
            List<TaskDecorator> all = lookup.get();
            known = new Found(all.isEmpty() ? null : new CompositeTaskDecorator(all)::decorate);
            found = known;
        }
        return known.composite();
    }
}
