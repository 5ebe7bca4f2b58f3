package dev.governedexecutors.autoconfigure.internal.pools;

import org.jspecify.annotations.Nullable;

/**
 * Marks a thread of the servlet server while it serves a request.
 *
 * @param pool a pool in which the request holds a slot, if any
 */
public record ServingThread(@Nullable String pool, @Nullable ServingThread outer) {
    /** The request attribute that holds the refusal which the request was answered for, if it was. */
    public static final String REFUSAL = ServingThread.class.getName() + ".refusal";

    /** The request attribute that names the pool which a rule has put the request under. */
    public static final String POOL = ServingThread.class.getName() + ".pool";

    public static final ServingThread WITHOUT_SLOT = new ServingThread(null, null);

    private static final ThreadLocal<@Nullable ServingThread> CURRENT = new ThreadLocal<>();

    public static @Nullable ServingThread current() {
        return CURRENT.get();
    }

    /** The caller must put back what was there before. */
    public static void set(@Nullable ServingThread serving) {
        CURRENT.set(serving);
    }

    public boolean holdsSlotIn(String name) {
        return name.equals(pool) || (outer != null && outer.holdsSlotIn(name));
    }
}
