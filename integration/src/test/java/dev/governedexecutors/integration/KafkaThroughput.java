package dev.governedexecutors.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.test.EmbeddedKafkaBroker;

/** A measurement, which the build does not run. performance.md has its command and its figures. */
class KafkaThroughput {
    private static final long WAIT_MILLIS = 20;

    record PlainListener(OrderListener.Orders orders) {
        @KafkaListener(topics = "${orders.topic}")
        void onOrder(ConsumerRecord<String, String> order) throws Exception {
            orders.handle(order);
        }
    }

    @Test
    void recordsASecondOnOnePartition() throws Exception {
        EmbeddedKafkaBroker broker = Topic.startBroker();
        try {
            measure(broker, PlainListener.class, 300, 100, 1);
            measure(broker, OrderListener.class, 5_000, 100, 16);
            measure(broker, OrderListener.class, 15_000, 1_000, 64);
            measure(broker, OrderListener.class, 1_000, 4, 16);
        } finally {
            broker.destroy();
        }
    }

    private static void measure(EmbeddedKafkaBroker broker, Class<?> listener, int records, int keys, int threads)
            throws InterruptedException {
        CountDownLatch left = new CountDownLatch(records);
        AtomicLong firstAt = new AtomicLong();
        OrderListener.Orders waiting = order -> {
            firstAt.compareAndSet(0, System.nanoTime());
            Thread.sleep(WAIT_MILLIS);
            left.countDown();
        };
        try (App app = new App(Topic.filled(broker, records, keys)
                .consumer(listener, waiting)
                .run("--executors.pools.orders.max-size=" + threads))) {
            assertThat(left.await(1, TimeUnit.MINUTES)).isTrue();
            System.out.printf(
                    "Throughput of %s with %d keys and %d threads: %.0f records a second%n",
                    listener.getSimpleName(),
                    keys,
                    threads,
                    records * 1e9 / (double) (System.nanoTime() - firstAt.get()));
            assertThat(app.tasks("orders").rejected()).isZero();
        }
    }
}
