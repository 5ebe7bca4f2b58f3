package dev.governedexecutors.benchmarks;

/** The command line cannot be followed. */
final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    UsageException(String message) {
        super(message);
    }
}
