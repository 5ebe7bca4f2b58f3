package dev.governedexecutors.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncResult;

/** A return type that only Spring 6 has. */
@SuppressWarnings({"removal", "deprecation"})
class ListenableFutureParityTest {
    static class Jobs {
        @Async("work")
        org.springframework.util.concurrent.ListenableFuture<Integer> parse(String text) {
            return AsyncResult.forValue(Integer.parseInt(text));
        }
    }

    @ParameterizedTest
    @EnumSource
    void itGivesTheResultOrTheBareException(Side side) throws Exception {
        try (App app = side.start(Jobs.class)) {
            CompletableFuture<Object> heard = new CompletableFuture<>();
            app.bean(Jobs.class).parse("x").addCallback(heard::complete, heard::complete);

            assertThat(App.result(app.bean(Jobs.class).parse("7"))).isEqualTo(7);
            assertThat(App.result(heard)).isInstanceOf(NumberFormatException.class);
        }
    }
}
