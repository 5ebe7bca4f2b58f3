package dev.governedexecutors.sample;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The HTTP interface. Nothing here handles overload: the starter turns a pool's refusal into a 503. */
@RestController
@RequestMapping("/accounts/{account}")
class AccountController {
    private final ReportService reports;
    private final ReportStore store;
    private final Inbox inbox;
    private final AuditTrail audit;

    AccountController(ReportService reports, ReportStore store, Inbox inbox, AuditTrail audit) {
        this.reports = reports;
        this.store = store;
        this.inbox = inbox;
        this.audit = audit;
    }

    @PostMapping("/reports")
    CompletableFuture<Report> generate(@PathVariable long account) throws InterruptedException {
        audit.record(account, "report");
        return reports.generate(account);
    }

    @PostMapping("/reminders")
    @ResponseStatus(HttpStatus.ACCEPTED)
    void remind(@PathVariable long account) {
        audit.record(account, "reminder");
        inbox.sendReminder(account);
    }

    @GetMapping("/reports")
    List<Report> reports(@PathVariable long account) {
        return store.latest(account);
    }

    @GetMapping("/notifications")
    List<String> notifications(@PathVariable long account) {
        return inbox.latest(account);
    }

    @GetMapping("/audit")
    List<AuditTrail.Entry> audit(@PathVariable long account) {
        return audit.latest(account);
    }
}
