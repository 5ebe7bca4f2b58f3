package consumer;

import static consumer.Checks.await;
import static consumer.Checks.check;
import static consumer.Checks.equal;

import dev.governedexecutors.GovernedExecutor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A program with nothing but core and its dependencies. */
public class CoreProgram {
    public static void main(String[] args) throws Exception {
        GovernedExecutor pool =
                GovernedExecutor.builder("alone").maxSize(1).queueCapacity(0).build();
        CompletableFuture<String> gate = new CompletableFuture<>();
        try {
            CompletableFuture<String> held = pool.submit(() -> gate.join() + Thread.currentThread().getName());
            check(!pool.tryExecute(() -> {}), "A full pool took a task");
            gate.complete("ran on ");
            equal(await(held), "ran on alone-1");
            equal(pool.snapshot().tasks().rejected(), 1L);
        } finally {
            gate.complete("");
            pool.shutdown();
        }
        check(pool.awaitTermination(60, TimeUnit.SECONDS), "The pool did not end");
    }
}
