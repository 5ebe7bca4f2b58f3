package dev.governedexecutors.sample;

import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

/** Makes reports. It holds no database connection while it waits or computes. */
@Service
class ReportService {
    private final Downstream downstream;
    private final ReportStore store;

    ReportService(Downstream downstream, ReportStore store) {
        this.downstream = downstream;
        this.store = store;
    }

    @Async("reports")
    CompletableFuture<Report> generate(long account) throws InterruptedException {
        long holdings = downstream.holdings(account);
        long valueAtRisk = RiskModel.valueAtRisk(holdings, downstream.dailyVolatility(account));
        return CompletableFuture.completedFuture(store.save(account, holdings, valueAtRisk));
    }
}
