package dev.governedexecutors.sample;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Prints the URLs to try, once the port is known. */
@Component
class ThingsToTry {
    private static final Logger log = LoggerFactory.getLogger(ThingsToTry.class);

    @EventListener
    void print(ApplicationReadyEvent ready) {
        Environment environment = ready.getApplicationContext().getEnvironment();
        log.info(environment.resolvePlaceholders("""
                The report service is ready. Try:

                  curl -X POST BASE/accounts/42/reports
                  curl BASE/accounts/42/notifications
                  curl BASE/accounts/42/audit
                  curl BASE/quotes/ACME
                  curl BASE/charts/ACME
                  curl BASE/actuator/executors
                  curl BASE/actuator/executors/reports
                  curl BASE/actuator/prometheus

                To stage a trouble, PUT to BASE/demo/NAME, and DELETE it to end it.
                NAME is saturated, stalled, slow-dependency, starvation, slow-market,
                full-server or full-connection-pool.
                """.replace("BASE", "http://${server.address}:${local.server.port}")));
    }
}
