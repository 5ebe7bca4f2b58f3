package dev.governedexecutors.benchmarks;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The benchmarks are compiled for Java 17. */
final class VirtualThreads {
    private VirtualThreads() {}

    static ExecutorService newExecutor() {
        try {
            return (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        } catch (ReflectiveOperationException absent) {
            throw new IllegalStateException("Virtual threads need Java 21.", absent);
        }
    }
}
