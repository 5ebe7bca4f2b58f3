package consumer;

import static consumer.Checks.await;
import static consumer.Checks.contains;
import static consumer.Checks.equal;

import dev.governedexecutors.GovernedExecutor;
import java.util.concurrent.CompletableFuture;
import org.slf4j.MDC;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;

/** What every service has, and must be able to do. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
@EnableAsync
@EnableScheduling
@Import(Work.class)
public class Pools {
    static void verify(ApplicationContext context) throws Exception {
        equal(SpringBootVersion.getVersion(), System.getProperty("boot.version"));
        GovernedExecutor mail = context.getBean("mail", GovernedExecutor.class);
        contains(await(mail.submit(Work::thread)), "mail-");

        Work work = context.getBean(Work.class);
        try (var order = MDC.putCloseable("order", "42")) {
            String answer = await(work.named());
            contains(answer, "mail-");
            contains(answer, "for 42");
        }
        contains(await(work.named()), "for null");
        contains(await(work.unnamed()), "general-");
        contains(await(work.nextTick()), "clock-");
        equal(work.governed(mail), 1);
        oneKeyWaitsWhileAnotherRuns(work, mail);

        if (Runtime.version().feature() >= 21) {
            GovernedExecutor calls = context.getBean("calls", GovernedExecutor.class);
            contains(await(calls.submit(() -> Thread.currentThread().toString())), "VirtualThread");
        }
    }

    private static void oneKeyWaitsWhileAnotherRuns(Work work, GovernedExecutor mail) throws Exception {
        CompletableFuture<String> open = CompletableFuture.completedFuture("");
        CompletableFuture<String> gate = new CompletableFuture<>();
        CompletableFuture<String> second;
        try {
            work.keyed("a", gate);
            second = work.keyed("a", open);
            await(work.keyed("b", open));
            equal(mail.snapshot().queued(), 1);
        } finally {
            gate.complete("");
        }
        contains(await(second), "mail-");
    }
}
