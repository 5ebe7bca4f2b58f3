package consumer;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.Governed;
import dev.governedexecutors.autoconfigure.Routed;
import java.util.concurrent.CompletableFuture;
import org.slf4j.MDC;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;

/** Each method answers with where it ran. */
public class Work {
    private volatile CompletableFuture<String> tick = new CompletableFuture<>();

    @Async("mail")
    public CompletableFuture<String> named() {
        return CompletableFuture.completedFuture(thread() + " for " + MDC.get("order"));
    }

    @Async
    public CompletableFuture<String> unnamed() {
        return CompletableFuture.completedFuture(thread());
    }

    @Async("mail")
    @Routed(key = "#account")
    public CompletableFuture<String> keyed(String account, CompletableFuture<?> gate) {
        gate.join();
        return CompletableFuture.completedFuture(thread());
    }

    @Governed("mail")
    public int governed(GovernedExecutor mail) {
        return (int) mail.running(10).stream()
                .filter(call -> call.thread() == Thread.currentThread())
                .count();
    }

    @Scheduled(fixedDelay = 50, scheduler = "clock")
    public void tick() {
        tick.complete(thread());
    }

    public CompletableFuture<String> nextTick() {
        tick = new CompletableFuture<>();
        return tick;
    }

    static String thread() {
        return Thread.currentThread().getName();
    }
}
