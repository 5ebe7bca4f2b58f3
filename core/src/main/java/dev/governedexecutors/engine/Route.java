package dev.governedexecutors.engine;

import org.jspecify.annotations.Nullable;

/**
 * What a view says about its tasks.
 *
 * @param deadline nanoseconds from submission, or {@link Timekeeper#NEVER}
 */
record Route(
        long deadline,
        @Nullable Key key,
        int priority,
        @Nullable String tenant,
        boolean longLived) {
    static final Route PLAIN = new Route(Timekeeper.NEVER, null, 0, null, false);

    Route withDeadline(long nanos) {
        return new Route(Math.min(deadline, nanos), key, priority, tenant, longLived);
    }

    Route withKey(Object value) {
        return new Route(deadline, new Key(value), priority, tenant, longLived);
    }

    Route withPriority(int value) {
        return new Route(deadline, key, value, tenant, longLived);
    }

    Route withTenant(String value) {
        return new Route(deadline, key, priority, value, longLived);
    }

    Route asLongLived() {
        return new Route(deadline, key, priority, tenant, true);
    }

    /** Whether its tasks may leave the queue in another order than they came. */
    boolean reorders() {
        return key != null || overtakes();
    }

    /** Whether a task may go before an earlier one that is ready. */
    boolean overtakes() {
        return priority != 0 || tenant != null;
    }

    boolean isPlain() {
        return !reorders() && deadline >= Timekeeper.NEVER && !longLived;
    }

    /** A user's key, hashed outside the lock. Its {@code equals} is the one piece of user code that runs under it. */
    static final class Key {
        private final Object value;
        private final int hash;

        Key(Object value) {
            this.value = value;
            this.hash = value.hashCode();
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            try {
                return other instanceof Key key && (value == key.value || value.equals(key.value));
            } catch (RuntimeException | Error broken) {
                // Taking them for the same key costs concurrency; the opposite could break the order.
                return true;
            }
        }
    }
}
