package dev.governedexecutors.autoconfigure.internal.requests;

import java.util.stream.Stream;

/** Paths that no rule limits. */
interface ExemptPaths {
    Stream<String> patterns();
}
