package dev.governedexecutors.sample;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;

/**
 * The market takes four seconds to answer, while clients send 100 requests a second to the routes that need it. With no
 * limit they would hold 600 threads, and the server has 200.
 */
final class SlowMarket implements Trouble {
    private final HttpClient clients =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Market market;
    private final URI service;

    SlowMarket(Market market, URI service) {
        this.market = market;
        this.service = service;
        market.latency().slowDown();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The pools count what becomes of the requests.
    public void tick() {
        for (int i = 0; i < 5; i++) {
            for (String route : List.of("/quotes/ACME", "/charts/ACME")) {
                clients.sendAsync(
                        HttpRequest.newBuilder(service.resolve(route)).build(), HttpResponse.BodyHandlers.discarding());
            }
        }
    }

    @Override
    public void end() {
        market.latency().recover();
    }
}
