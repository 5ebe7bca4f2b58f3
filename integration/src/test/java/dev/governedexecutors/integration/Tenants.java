package dev.governedexecutors.integration;

import java.util.function.Supplier;
import org.springframework.core.task.TaskDecorator;

/** A thread-local that only a task decorator carries, written as applications write theirs. */
final class Tenants implements TaskDecorator {
    static final ThreadLocal<String> CURRENT = new ThreadLocal<>();

    static <T> T as(String tenant, Supplier<T> action) {
        CURRENT.set(tenant);
        try {
            return action.get();
        } finally {
            CURRENT.remove();
        }
    }

    @Override
    public Runnable decorate(Runnable task) {
        String tenant = CURRENT.get();
        return () -> as(tenant, () -> {
            task.run();
            return tenant;
        });
    }
}
