package dev.governedexecutors.engine.sync;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Finds a {@link VarHandle} for a constant. */
public final class Handles {
    private Handles() {}

    public static VarHandle of(MethodHandles.Lookup lookup, Class<?> owner, String field, Class<?> type) {
        try {
            return lookup.findVarHandle(owner, field, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(field, e);
        }
    }
}
