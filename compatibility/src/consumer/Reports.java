package consumer;

import dev.governedexecutors.GovernedExecutor;
import java.util.concurrent.CompletableFuture;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class Reports {
    private final GovernedExecutor narrow;

    public Reports(@Qualifier("narrow") GovernedExecutor narrow) {
        this.narrow = narrow;
    }

    @GetMapping("/report")
    public CompletableFuture<String> report() {
        return narrow.submit(Work::thread);
    }
}
