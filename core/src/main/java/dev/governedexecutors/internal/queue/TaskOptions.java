package dev.governedexecutors.internal.queue;

import dev.governedexecutors.internal.concurrent.Ticker;
import org.jspecify.annotations.Nullable;

/**
 * What a view says about its tasks.
 *
 * @param deadline nanoseconds from submission, or {@link Ticker#NEVER}
 */
public record TaskOptions(
        long deadline,
        @Nullable Key key,
        int priority,
        @Nullable String tenant,
        boolean longLived) {

    public static final TaskOptions NONE = new TaskOptions(Ticker.NEVER, null, 0, null, false);

    public TaskOptions withDeadline(long nanos) {
        return new TaskOptions(Math.min(deadline, nanos), key, priority, tenant, longLived);
    }

    public TaskOptions withKey(Object value) {
        return new TaskOptions(deadline, new Key(value), priority, tenant, longLived);
    }

    public TaskOptions withPriority(int value) {
        return new TaskOptions(deadline, key, value, tenant, longLived);
    }

    public TaskOptions withTenant(String value) {
        return new TaskOptions(deadline, key, priority, value, longLived);
    }

    public TaskOptions asLongLived() {
        return new TaskOptions(deadline, key, priority, tenant, true);
    }

    /** Whether its tasks may leave the queue in another order than they came. */
    public boolean reorders() {
        return key != null || overtakes();
    }

    /** Whether a task may go before an earlier one that is ready. */
    public boolean overtakes() {
        return priority != 0 || tenant != null;
    }

    public boolean isPlain() {
        return !reorders() && deadline >= Ticker.NEVER && !longLived;
    }
}
