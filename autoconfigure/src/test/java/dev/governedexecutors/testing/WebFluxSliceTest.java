package dev.governedexecutors.testing;

import dev.governedexecutors.GovernedExecutor;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.webflux.test.autoconfigure.WebFluxTest;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.web.reactive.server.WebTestClient;

@WebFluxTest(properties = "executors.pools.mail.max-size=2")
@ContextConfiguration(classes = Orders.class)
class WebFluxSliceTest {
    @Autowired
    WebTestClient client;

    @Autowired
    GovernedExecutor mail;

    @Test
    void aRefusalIsA503() {
        client.post().uri("/orders").exchange().expectStatus().isOk();
        mail.suspend();
        client.post().uri("/orders").exchange().expectStatus().isEqualTo(503);
    }
}
