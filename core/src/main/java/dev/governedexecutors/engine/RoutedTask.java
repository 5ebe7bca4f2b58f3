package dev.governedexecutors.engine;

import org.jspecify.annotations.Nullable;

/** A task from a view or a schedule. Plain tasks do not pay for these fields. */
final class RoutedTask extends Task {
    private Route route;

    /** Its key's line, from acceptance until its slot or place is free. */
    Keys.@Nullable Line line;

    @Nullable
    Schedule<?> schedule;

    RoutedTask(Object work, Route route) {
        super(work);
        this.route = route;
    }

    @Override
    Route route() {
        return route;
    }

    @Override
    @Nullable
    Schedule<?> schedule() {
        return schedule;
    }

    @Override
    boolean droppable() {
        return (schedule == null || !schedule.isPeriodic()) && super.droppable();
    }

    @Override
    void clear() {
        super.clear();
        route = Route.PLAIN;
        line = null;
        schedule = null;
    }
}
