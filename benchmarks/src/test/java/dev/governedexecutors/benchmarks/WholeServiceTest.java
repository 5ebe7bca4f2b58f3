package dev.governedexecutors.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.governedexecutors.benchmarks.Incident.Arrival;
import dev.governedexecutors.benchmarks.Incident.Route;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WholeServiceTest {

    @ParameterizedTest
    @EnumSource
    void everyContenderServesEveryRoute(ServiceContender contender) throws IOException {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        try (Dependencies dependencies = new Dependencies(Incident.SLOW_DEPENDENCY, () -> 0);
                var service = contender.start(dependencies, false);
                LoopbackClient client = new LoopbackClient(
                        service.getEnvironment().getRequiredProperty("local.server.port", Integer.class))) {
            for (Route route : Route.values()) {
                assertThat(client.get(route.path, deadline)).isTrue();
            }
            assertThat(client.get("/missing", deadline)).isFalse();
        }
    }

    @Test
    void theMixedLoadIsThreeTimesCapacityAndAFifthOfItIsCheckout() {
        Incident incident = Incident.MIXED_PRIORITIES;
        List<Route> orders = incident.arrivals().stream()
                .filter(arrival -> incident.isOn(arrival.at()) && arrival.route() != Route.QUOTE)
                .map(Arrival::route)
                .toList();

        assertThat(orders.size() / (12 * incident.orderCapacity(Incident.BEGINS)))
                .isCloseTo(3, within(0.1));
        assertThat((double) orders.stream().filter(Route.CHECKOUT::equals).count() / orders.size())
                .isCloseTo(0.2, within(0.01));
    }

    @Test
    void eachPhaseIsScoredAgainstTheLesserOfItsArrivalsAndItsCapacity() {
        Incident incident = Incident.CAPACITY_SHIFTS;
        List<Arrival> arrivals = incident.arrivals();
        Answers answers = new Answers(incident, arrivals);
        arrivals.stream()
                .filter(arrival -> arrival.at() < Incident.BEGINS)
                .forEach(arrival -> answers.add(arrival, 0.1));
        for (int i = 0; i < 30 * 75 / 2; i++) {
            answers.add(new Arrival(Incident.BEGINS, Route.ORDER), 0.1);
        }

        assertThat(answers.figures()).containsExactly(100.0, 50.0, 0.0);
    }
}
