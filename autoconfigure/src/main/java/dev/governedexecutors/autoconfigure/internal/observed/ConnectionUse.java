package dev.governedexecutors.autoconfigure.internal.observed;

import java.util.List;

/** What a thread's stack shows of its use of a database connection. */
enum ConnectionUse {
    WAITS,
    HOLDS,
    UNKNOWN;

    private static final String WAITING = "com.zaxxer.hikari.pool.HikariPool.getConnection";
    private static final List<String> HOLDING = List.of(
            "com.zaxxer.hikari.pool.Proxy",
            "com.zaxxer.hikari.pool.HikariProxy",
            "org.springframework.transaction.",
            "org.springframework.jdbc.");

    static ConnectionUse in(List<StackTraceElement> stack) {
        List<String> methods = stack.stream()
                .map(frame -> frame.getClassName() + "." + frame.getMethodName())
                .toList();
        if (methods.contains(WAITING)) {
            return WAITS;
        }
        return methods.stream().anyMatch(method -> HOLDING.stream().anyMatch(method::startsWith)) ? HOLDS : UNKNOWN;
    }
}
