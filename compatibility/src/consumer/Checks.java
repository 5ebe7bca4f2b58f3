package consumer;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Assertions that add nothing to the class path under test. */
final class Checks {
    private Checks() {}

    static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }

    static void equal(Object actual, Object expected) {
        check(Objects.equals(actual, expected), "Expected " + expected + " but got " + actual);
    }

    static void contains(String actual, String part) {
        check(actual != null && actual.contains(part), "Expected '" + part + "' in " + actual);
    }

    static <T> T await(CompletableFuture<T> future) throws Exception {
        return future.get(60, TimeUnit.SECONDS);
    }
}
