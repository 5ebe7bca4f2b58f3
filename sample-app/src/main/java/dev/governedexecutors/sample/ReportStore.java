package dev.governedexecutors.sample;

import java.util.List;
import java.util.Objects;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.GeneratedKeyHolder;
import org.springframework.jdbc.support.KeyHolder;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** The reports in the database. */
@Repository
class ReportStore {
    private final JdbcClient jdbc;
    private final ApplicationEventPublisher events;

    ReportStore(JdbcClient jdbc, ApplicationEventPublisher events) {
        this.jdbc = jdbc;
        this.events = events;
    }

    @Transactional
    Report save(long account, long holdings, long valueAtRisk) {
        Report report = insert(account, holdings, valueAtRisk);
        events.publishEvent(new ReportStored(report));
        return report;
    }

    List<Report> latest(long account) {
        return jdbc.sql("select * from report where account = ? order by id desc limit 100")
                .param(account)
                .query(Report.class)
                .list();
    }

    private Report insert(long account, long holdings, long valueAtRisk) {
        KeyHolder key = new GeneratedKeyHolder();
        jdbc.sql("insert into report (account, holdings, value_at_risk) values (?, ?, ?)")
                .params(account, holdings, valueAtRisk)
                .update(key, "id");
        return new Report(Objects.requireNonNull(key.getKey()).longValue(), account, holdings, valueAtRisk);
    }
}
