package dev.governedexecutors.sample;

import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;
import org.springframework.transaction.event.TransactionalEventListener;

/** Each account's inbox. */
@Service
class Inbox {
    private final JdbcClient jdbc;
    private final RetryingWriter writer;

    Inbox(JdbcClient jdbc, RetryingWriter writer) {
        this.writer = writer;
        this.jdbc = jdbc;
    }

    @Async("notifications")
    @TransactionalEventListener
    void onReportStored(ReportStored event) {
        deliver(event.report().account(), "Report " + event.report().id() + " is ready.");
    }

    @Async("notifications")
    void sendReminder(long account) {
        deliver(account, "Your monthly review is due.");
    }

    List<String> latest(long account) {
        return jdbc.sql("select message from notification where account = ? order by id desc limit 100")
                .param(account)
                .query((row, number) -> row.getString("message"))
                .list();
    }

    private void deliver(long account, String message) {
        writer.write("insert into notification (account, message) values (?, ?)", account, message);
    }
}
