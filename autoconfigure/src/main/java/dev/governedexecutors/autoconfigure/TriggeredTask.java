package dev.governedexecutors.autoconfigure;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.support.SimpleTriggerContext;

/** A task and its trigger, which is told when each run was due, started and ended. The pool calls it in turns. */
final class TriggeredTask implements Runnable {
    private final Runnable task;
    private final Trigger trigger;
    private final SimpleTriggerContext context;
    private volatile @Nullable Instant due;
    private volatile @Nullable Instant started;
    private volatile boolean scheduled;

    TriggeredTask(Runnable task, Trigger trigger, Clock clock) {
        this.task = Objects.requireNonNull(task, "task");
        this.trigger = trigger;
        this.context = new SimpleTriggerContext(clock);
        this.due = trigger.nextExecution(context);
    }

    boolean isOver() {
        return due == null;
    }

    @Override
    public void run() {
        started = now();
        task.run();
    }

    @Nullable
    Duration nextDelay() {
        if (scheduled) {
            Instant ended = now();
            // A decorator may have skipped the body. The trigger must move on all the same.
            context.update(due, Objects.requireNonNullElse(started, ended), ended);
            started = null;
            due = trigger.nextExecution(context);
        }
        scheduled = true;
        Instant next = due;
        return next == null ? null : Duration.between(now(), next);
    }

    private Instant now() {
        return context.getClock().instant();
    }

    @Override
    public String toString() {
        return task.toString();
    }
}
