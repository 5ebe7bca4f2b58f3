package dev.governedexecutors.integration;

import dev.governedexecutors.autoconfigure.Routed;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.scheduling.annotation.Async;

/** The manual's recipe for Kafka. */
class OrderListener {
    interface Orders {
        void handle(ConsumerRecord<String, String> order) throws Exception;
    }

    private final Orders orders;

    OrderListener(Orders orders) {
        this.orders = orders;
    }

    @KafkaListener(topics = "${orders.topic}")
    @Async("orders")
    @Routed(key = "#order.key()")
    public CompletableFuture<Void> onOrder(ConsumerRecord<String, String> order) throws Exception {
        orders.handle(order);
        return CompletableFuture.completedFuture(null);
    }
}
