package dev.governedexecutors.autoconfigure.internal.observed;

import org.jspecify.annotations.Nullable;

/** An observed pool at one moment. A figure that cannot be read is null. */
public record Figures(
        int active, @Nullable Integer max, @Nullable Integer queued) {}
