package dev.governedexecutors.internal.queue;

import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.spi.Acceptance;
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
        Acceptance acceptance) {
    public static final TaskOptions NONE = new TaskOptions(Ticker.NEVER, null, 0, null, Acceptance.ORDINARY);

    public TaskOptions withDeadline(long nanos) {
        return new TaskOptions(Math.min(deadline, nanos), key, priority, tenant, acceptance);
    }

    public TaskOptions withKey(Object value) {
        return new TaskOptions(deadline, new Key(value), priority, tenant, acceptance);
    }

    public TaskOptions withPriority(int value) {
        return new TaskOptions(deadline, key, value, tenant, acceptance);
    }

    public TaskOptions withTenant(String value) {
        return new TaskOptions(deadline, key, priority, value, acceptance);
    }

    public TaskOptions withAcceptance(Acceptance value) {
        return value == acceptance ? this : new TaskOptions(deadline, key, priority, tenant, value);
    }

    public boolean longLived() {
        return acceptance == Acceptance.LONG_LIVED;
    }

    /** Whether its tasks get a slot at once or not at all. */
    public boolean neverQueues() {
        return longLived() || acceptance == Acceptance.IMMEDIATE;
    }

    /** Whether nobody would retry its tasks. */
    public boolean followUp() {
        return acceptance == Acceptance.BEST_EFFORT || exceedsCapacity();
    }

    /** Whether its tasks may be queued beyond the queue's capacity. */
    public boolean exceedsCapacity() {
        return acceptance == Acceptance.FOLLOW_UP || acceptance == Acceptance.RESERVED;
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
        return !reorders() && deadline >= Ticker.NEVER && acceptance == Acceptance.ORDINARY;
    }
}
