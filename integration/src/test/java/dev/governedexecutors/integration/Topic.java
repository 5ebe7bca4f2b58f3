package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.result;

import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.kafka.test.EmbeddedKafkaBroker;
import org.springframework.kafka.test.EmbeddedKafkaKraftBroker;

/** A Kafka topic with one partition, whose consumer group has the same name. */
record Topic(String servers, String name) {

    static EmbeddedKafkaBroker startBroker() {
        EmbeddedKafkaBroker broker = new EmbeddedKafkaKraftBroker(1, 1)
                .brokerProperties(Map.of("group.initial.rebalance.delay.ms", "0", "offsets.topic.num.partitions", "1"));
        broker.afterPropertiesSet();
        return broker;
    }

    /** A new topic with that many records, which take turns among that many keys. */
    static Topic filled(EmbeddedKafkaBroker broker, int records, int keys) {
        Topic topic = new Topic(broker.getBrokersAsString(), "orders-" + UUID.randomUUID());
        broker.addTopics(topic.name);
        try (var producer = new KafkaProducer<>(topic.client(), new StringSerializer(), new StringSerializer())) {
            for (int i = 0; i < records; i++) {
                producer.send(new ProducerRecord<>(topic.name, "key-" + i % keys, "order"));
            }
        }
        return topic;
    }

    private Map<String, Object> client() {
        return Map.of("bootstrap.servers", servers);
    }

    SpringApplicationBuilder consumer(Class<?> listener, OrderListener.Orders orders) {
        return App.with(listener)
                .initializers(context ->
                        ((GenericApplicationContext) context).registerBean(OrderListener.Orders.class, () -> orders))
                .properties(
                        "features=kafka",
                        "spring.config.additional-location=classpath:kafka.yml",
                        "logging.level.org.apache.kafka=warn",
                        "orders.topic=" + name,
                        "spring.kafka.bootstrap-servers=" + servers,
                        "spring.kafka.consumer.group-id=" + name,
                        "spring.kafka.consumer.auto-offset-reset=earliest",
                        "spring.kafka.listener.poll-timeout=50ms",
                        // A new consumer then takes the place of a killed one at once.
                        "spring.kafka.consumer.properties.group.instance.id=only");
    }

    long committed() throws Exception {
        try (Admin admin = Admin.create(client())) {
            OffsetAndMetadata offset = result(
                            admin.listConsumerGroupOffsets(name).partitionsToOffsetAndMetadata())
                    .get(new TopicPartition(name, 0));
            return offset == null ? 0 : offset.offset();
        }
    }
}
