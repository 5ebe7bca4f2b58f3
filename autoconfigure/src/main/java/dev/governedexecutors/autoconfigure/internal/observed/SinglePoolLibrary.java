package dev.governedexecutors.autoconfigure.internal.observed;

import java.util.List;

/** A library whose pool is there when the application has started, or never. */
abstract class SinglePoolLibrary implements Library {
    private boolean asked;

    abstract List<ObservedPool> find();

    @Override
    public final List<ObservedPool> newPools() {
        boolean first = !asked;
        asked = true;
        return first ? find() : List.of();
    }
}
