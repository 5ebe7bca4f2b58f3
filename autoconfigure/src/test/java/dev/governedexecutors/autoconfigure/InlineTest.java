package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static dev.governedexecutors.autoconfigure.Wiring.threadOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.Wiring.PlainAsync;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.transaction.support.TransactionTemplate;

@ExtendWith(OutputCaptureExtension.class)
class InlineTest {
    private final ApplicationContextRunner inline =
            application("pools.mail.max-size=2", "default-pool=mail").withPropertyValues("executors.inline=true");

    @Test
    void everyPoolRunsItsTasksOnTheCallerAndSaysSo(CapturedOutput output) {
        inline.withUserConfiguration(PlainAsync.class).run(context -> {
            String caller = Thread.currentThread().getName();
            GovernedExecutor built =
                    context.getBean(GovernedExecutors.class).builder("built").build();

            assertThat(PlainAsync.threadIn(context)).isEqualTo(caller);
            assertThat(threadOf(built)).isEqualTo(caller);
            assertThat(Wiring.tasks(pool(context, "mail")).callerRan()).isEqualTo(1);
            assertThat(output).contains("executors.inline is on");
        });
    }

    @Test
    void aTaskJoinsItsCallersTransaction() {
        EmbeddedDatabase database = Wiring.database();
        inline.run(context -> new TransactionTemplate(new DataSourceTransactionManager(database))
                .executeWithoutResult(transaction -> {
                    pool(context, "mail")
                            .execute(() -> new JdbcTemplate(database).update("insert into notes values ('sent')"));
                    assertThat(Wiring.rows(database)).containsExactly("sent");
                    transaction.setRollbackOnly();
                }));

        assertThat(Wiring.rows(database)).isEmpty();
        database.shutdown();
    }

    @Test
    void aValueThatIsNotABooleanStopsStartUp() {
        application("inline=maybe")
                .run(context -> assertThat(Wiring.report(context)).contains("executors.inline", "'maybe'"));
    }
}
