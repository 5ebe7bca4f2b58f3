package dev.governedexecutors.sample;

import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Two routes that no pool limits, as most are in a service that has only just added the starter. */
@RestController
class ArchiveController {
    private final Archive archive;
    private final ReportStore reports;

    ArchiveController(Archive archive, ReportStore reports) {
        this.archive = archive;
        this.reports = reports;
    }

    @GetMapping("/documents/{number}")
    public String document(@PathVariable long number) throws InterruptedException {
        return archive.fetch(Long.toString(number));
    }

    /** The mistake here is common: the transaction keeps its connection during a remote call. */
    @GetMapping("/statements/{account}")
    @Transactional(readOnly = true)
    public String statement(@PathVariable long account) throws InterruptedException {
        return reports.latest(account).size() + " reports. " + archive.fetch("terms");
    }
}
