package dev.governedexecutors.sample;

import dev.governedexecutors.GovernedExecutor;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/** What was asked of each account. It injects its pool, because an entry's time must be taken before it queues. */
@Service
class AuditTrail {
    private final GovernedExecutor pool;
    private final JdbcClient jdbc;
    private final RetryingWriter writer;

    AuditTrail(@Qualifier("audit") GovernedExecutor pool, JdbcClient jdbc, RetryingWriter writer) {
        this.writer = writer;
        this.pool = pool;
        this.jdbc = jdbc;
    }

    void record(long account, String action) {
        OffsetDateTime now = OffsetDateTime.now(ZoneOffset.UTC);
        pool.execute(() -> writer.write(
                "insert into audit_entry (account, action, asked_at) values (?, ?, ?)", account, action, now));
    }

    List<Entry> latest(long account) {
        return jdbc.sql("select action, asked_at from audit_entry where account = ? order by asked_at desc limit 100")
                .param(account)
                .query(Entry.class)
                .list();
    }

    record Entry(String action, OffsetDateTime askedAt) {}
}
