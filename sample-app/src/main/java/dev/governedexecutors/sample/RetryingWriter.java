package dev.governedexecutors.sample;

import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.retry.RetryListener;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;
import org.springframework.core.retry.Retryable;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Writes rows that must outlast an outage of the database. A task that gave up would lose its row, and then so would
 * each one queued behind it. Only getting a connection is tried again: a statement that was sent may have been applied.
 */
@Component
class RetryingWriter {
    private static final Logger log = LoggerFactory.getLogger(RetryingWriter.class);

    private final JdbcClient jdbc;
    private final RetryTemplate retry = new RetryTemplate(RetryPolicy.builder()
            .includes(CannotGetJdbcConnectionException.class)
            .maxRetries(Long.MAX_VALUE)
            .delay(Duration.ofMillis(500))
            .build());

    RetryingWriter(JdbcClient jdbc) {
        this.jdbc = jdbc;
        retry.setRetryListener(new RetryListener() {
            @Override
            public void beforeRetry(RetryPolicy policy, Retryable<?> write) {
                log.warn("The database gave no connection. Trying again.");
            }
        });
    }

    void write(String sql, Object... values) {
        retry.invoke(() -> {
            jdbc.sql(sql).params(values).update();
        });
    }
}
