package dev.governedexecutors.internal.concurrent;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Finds the {@link VarHandle} of a field of the calling class, for a constant. */
public final class VarHandles {
    private VarHandles() {}

    public static VarHandle find(MethodHandles.Lookup lookup, String field, Class<?> type) {
        try {
            return lookup.findVarHandle(lookup.lookupClass(), field, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(field, e);
        }
    }
}
