package dev.governedexecutors.autoconfigure.internal.observed;

import java.util.List;

/** A library whose pools are observed. */
interface Library {

    /** The pools that have come into being since this was last asked. It creates no bean and opens no connection. */
    List<ObservedPool> newPools();
}
