package dev.governedexecutors.autoconfigure.internal.observed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerExaminerTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 200})
    void anIdleServerOfAnySizeHasNoFindingAfterARequest(int threads) {
        Requests requests = new Requests();
        Requests.Serving request = new Requests.Serving() {
            @Override
            String route() {
                return "/orders";
            }

            @Override
            String pool() {
                return null;
            }
        };
        requests.begin(request);
        requests.end(request);

        assertThat(new ServerExaminer(new Holders(requests, List.of())).examine(1, new Figures(0, threads, 0)))
                .isEmpty();
    }
}
