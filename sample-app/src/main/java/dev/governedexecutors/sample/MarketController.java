package dev.governedexecutors.sample;

import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Two routes that block on the market. An annotation limits the first, and a rule in application.yml the second. */
@RestController
class MarketController {
    private final QuoteService quotes;
    private final Market market;

    MarketController(QuoteService quotes, Market market) {
        this.quotes = quotes;
        this.market = market;
    }

    @GetMapping("/quotes/{symbol}")
    long quote(@PathVariable String symbol) throws InterruptedException {
        return quotes.quote(symbol);
    }

    @GetMapping("/charts/{symbol}")
    List<Long> chart(@PathVariable String symbol) throws InterruptedException {
        return List.of(market.price(symbol + " yesterday"), market.price(symbol));
    }
}
