package dev.governedexecutors.internal.queue;

/** A user's key. Its {@code hashCode} and {@code equals} are user code, and run only on a submitter that holds no lock. */
public final class Key {
    private final Object value;
    private final int hash;

    Key(Object value) {
        this.value = value;
        this.hash = value.hashCode();
    }

    int hash() {
        return hash;
    }

    boolean matches(Key other) {
        try {
            return value == other.value || value.equals(other.value);
        } catch (RuntimeException | Error broken) {
            // Taking them for the same key costs concurrency; the opposite could break the order.
            return true;
        }
    }
}
