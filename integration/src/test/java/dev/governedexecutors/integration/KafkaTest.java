package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.result;
import static dev.governedexecutors.integration.App.until;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.PoolSnapshot;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.event.EventListener;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.event.ListenerContainerIdleEvent;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.test.EmbeddedKafkaBroker;
import org.springframework.scheduling.annotation.Async;

/** The manual's recipe for Kafka, with a real broker. */
class KafkaTest {
    private static final int KEYS = 20;
    private static final int POLL = 500;
    private static final int THREADS = 16;
    private static final boolean BOOT_4_2 = SpringBootVersion.getVersion().compareTo("4.2") > 0;

    private static EmbeddedKafkaBroker broker;

    private final Queue<Long> handled = new ConcurrentLinkedQueue<>();
    private final Gate gate = new Gate();

    @BeforeAll
    static void startBroker() {
        broker = Topic.startBroker();
    }

    @AfterAll
    static void stopBroker() {
        broker.destroy();
    }

    private void handleAfterGate(ConsumerRecord<String, String> order) {
        gate.run();
        handled.add(order.offset());
    }

    private static List<Long> offsets(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }

    /** The one that polls, which stops a moment after the container around it. */
    private static MessageListenerContainer containerOf(App app) {
        return app.bean(KafkaListenerEndpointRegistry.class).getListenerContainers().stream()
                .map(outer -> ((ConcurrentMessageListenerContainer<?, ?>) outer)
                        .getContainers()
                        .get(0))
                .findFirst()
                .orElseThrow();
    }

    /** The container reports that it is idle only between polls. */
    static class Idleness {
        final AtomicLong millis = new AtomicLong();

        @EventListener
        void on(ListenerContainerIdleEvent event) {
            millis.set(event.getIdleTime());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"abort", "block"})
    void recordsRunInParallelAndInKeyOrderAndASlowPoolPausesTheConsumerWithoutEvictingIt(String policy)
            throws Exception {
        Topic topic = Topic.filled(broker, 1_200, KEYS);
        try (App app = App.start(
                topic.consumer(OrderListener.class, this::handleAfterGate).sources(Idleness.class),
                "executors.pools.orders.rejection-policy=" + policy,
                "spring.kafka.listener.idle-event-interval=100ms",
                "spring.kafka.consumer.properties.max.poll.interval.ms=4000")) {
            gate.awaitArrivals(THREADS);
            until(() -> app.bean(Idleness.class).millis.get() > 4_500);

            PoolSnapshot paused = app.pool("orders").snapshot();
            assertThat(paused.active()).isEqualTo(THREADS);
            assertThat(paused.tasks().submitted()).isEqualTo(POLL);
            assertThat(topic.committed()).isZero();

            gate.open();
            until(() -> topic.committed() == 1_200);
            assertThat(app.tasks("orders").rejected()).isZero();
        } finally {
            gate.open();
        }
        assertThat(handled.stream().sorted()).isEqualTo(offsets(0, 1_200));
        assertThat(handled.stream().collect(groupingBy(offset -> offset % KEYS)).values())
                .allSatisfy(ofOneKey -> assertThat(ofOneKey).isSorted());
    }

    @Test
    void anOrderlyStopHandlesWhatWasPolledAndTheNextStartHandlesTheRest() throws Exception {
        Topic topic = Topic.filled(broker, 800, KEYS);
        App first = App.start(topic.consumer(OrderListener.class, this::handleAfterGate));
        MessageListenerContainer container = containerOf(first);
        until(() -> first.pool("orders").snapshot().tasks().submitted() == POLL);

        CompletableFuture<?> closed = CompletableFuture.runAsync(first::close);
        until(() -> !container.isRunning());
        gate.open();
        result(closed);

        assertThat(handled.stream().sorted()).isEqualTo(offsets(0, POLL));
        try (App second = App.start(topic.consumer(OrderListener.class, this::handleAfterGate))) {
            until(() -> topic.committed() == 800);
            assertThat(second.tasks("orders").failed()).isZero();
        }
        assertThat(handled).containsAll(offsets(0, 800));
        if (BOOT_4_2) {
            assertThat(handled).as("with await-async-results-on-stop").doesNotHaveDuplicates();
        }
    }

    /** Dies once it has handled all of its second poll but the records of one key, whose first is at offset 700. */
    public static final class Killed {
        private Killed() {}

        public static void main(String[] args) {
            Topic topic = new Topic(System.getProperty("servers"), System.getProperty("topic"));
            App app = App.start(topic.consumer(OrderListener.class, order -> {
                if (order.offset() == 700) {
                    new Gate().run();
                }
                System.out.println("handled " + order.offset() + ".");
            }));
            until(() -> app.pool("orders").snapshot().tasks().succeeded() == 1_000 - 300 / KEYS
                    && topic.committed() >= 700);
            Runtime.getRuntime().halt(9);
        }
    }

    @Test
    void aKillLosesNoRecord() throws Exception {
        Topic topic = Topic.filled(broker, 1_200, KEYS);

        Jvm killed = Jvm.run(
                List.of("-Dservers=" + topic.servers(), "-Dtopic=" + topic.name()), Jvm.CLASS_PATH, Killed.class);

        assertThat(killed.status()).as(killed.output()).isEqualTo(9);
        assertThat(offsets(0, 700)).allMatch(offset -> killed.output().contains("handled " + offset + "."));
        gate.open();
        try (App app = App.start(topic.consumer(OrderListener.class, this::handleAfterGate))) {
            until(() -> topic.committed() == 1_200);
            assertThat(app.tasks("orders").succeeded()).isEqualTo(500);
        }
        assertThat(handled.stream().sorted()).isEqualTo(offsets(700, 1_200));
    }

    @Test
    void laterRecordsOfAKeyOvertakeOneThatFailed() throws Exception {
        Topic topic = Topic.filled(broker, 3, 1);
        AtomicBoolean failed = new AtomicBoolean();
        try (App app = App.start(topic.consumer(OrderListener.class, order -> {
            gate.run();
            if (failed.compareAndSet(false, true)) {
                throw new IllegalStateException("The first try fails.");
            }
            handled.add(order.offset());
        }))) {
            until(() -> app.pool("orders").snapshot().tasks().submitted() == 3);
            gate.open();

            if (BOOT_4_2) {
                until(() -> handled.contains(0L));
                assertThat(handled).startsWith(1L, 2L, 0L);
            } else {
                until(() -> topic.committed() == 3);
                assertThat(handled).as("the failed record is skipped").containsExactly(1L, 2L);
            }
            assertThat(app.tasks("orders").failed()).isOne();
        }
    }

    static class EarlyCommits {
        @Async("orders")
        @KafkaListener(topics = "orders", autoStartup = "false")
        public void forgets(String order) {}

        @Async("orders")
        @KafkaListener(topics = "orders", autoStartup = "false")
        public void acknowledges(String order, Acknowledgment done) {}
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void startUpNamesAVoidAsyncListener(CapturedOutput output) {
        App.start(Topic.filled(broker, 0, 1)
                        .consumer(OrderListener.class, order -> {})
                        .sources(EarlyCommits.class))
                .close();

        assertThat(output)
                .contains("EarlyCommits.forgets is an @Async Kafka listener", "Return a CompletableFuture<Void>.")
                .doesNotContain("acknowledges is an", "onOrder is an");
    }
}
