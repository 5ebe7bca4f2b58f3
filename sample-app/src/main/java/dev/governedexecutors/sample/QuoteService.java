package dev.governedexecutors.sample;

import dev.governedexecutors.autoconfigure.Governed;
import org.springframework.stereotype.Service;

/** Asks the market for a price, on the request's own thread. */
@Service
class QuoteService {
    private final Market market;

    QuoteService(Market market) {
        this.market = market;
    }

    @Governed("quotes")
    public long quote(String symbol) throws InterruptedException {
        return market.price(symbol);
    }
}
