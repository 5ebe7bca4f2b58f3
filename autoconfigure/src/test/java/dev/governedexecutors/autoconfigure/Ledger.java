package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.GovernedExecutor;
import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

@Service
class Ledger {
    private final GovernedExecutor monthEnd;

    Ledger(GovernedExecutor monthEnd) {
        this.monthEnd = monthEnd;
    }

    CompletableFuture<String> close(String month) {
        return monthEnd.submit(() -> "closed " + month);
    }

    @Async("audit")
    void record(String event) {
        System.out.println(event + " on " + Thread.currentThread().getName());
    }
}
