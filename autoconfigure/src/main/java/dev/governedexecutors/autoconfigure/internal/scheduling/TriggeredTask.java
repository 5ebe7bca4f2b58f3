package dev.governedexecutors.autoconfigure.internal.scheduling;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.GovernedScheduler;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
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

    /** Completes when the run that is next, or in progress, has ended. */
    private volatile CompletableFuture<@Nullable Object> run = new CompletableFuture<>();

    TriggeredTask(Runnable task, Trigger trigger, Clock clock) {
        this.task = requireNonNull(task, "task");
        this.trigger = trigger;
        this.context = new SimpleTriggerContext(clock);
        this.due = trigger.nextExecution(context);
    }

    /** Null if the trigger never fires. */
    @Nullable
    ScheduledFuture<?> scheduleOn(GovernedScheduler scheduler) {
        return due == null ? null : new NextRunFuture(scheduler.repeat(this, this::nextDelay), () -> run);
    }

    @Override
    public void run() {
        started = now();
        task.run();
    }

    private @Nullable Duration nextDelay() {
        if (scheduled) {
            Instant ended = now();
            // A decorator may have skipped the body. The trigger must move on all the same.
            context.update(due, requireNonNullElse(started, ended), ended);
            started = null;
            due = trigger.nextExecution(context);
            if (due != null) {
                CompletableFuture<@Nullable Object> finished = run;
                run = new CompletableFuture<>();
                finished.complete(null);
            }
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
