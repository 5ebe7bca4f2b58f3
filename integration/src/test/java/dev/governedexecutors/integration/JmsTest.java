package dev.governedexecutors.integration;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.MessageListener;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.scheduling.annotation.Async;

/** A listener container on a pool that has as many threads as there are consumers. */
class JmsTest {

    /** ActiveMQ takes connections before it has fully started, and such a connection can break it. */
    private static final AtomicBoolean BROKER_IS_UP = new AtomicBoolean();

    private static final ConnectionFactory BROKER = new ActiveMQConnectionFactory("vm://orders?create=false") {
        @Override
        public Connection createConnection() throws JMSException {
            if (!BROKER_IS_UP.get()) {
                throw new JMSException("The broker is down.");
            }
            return super.createConnection();
        }
    };

    static class Listening {
        final BlockingQueue<Object> received = new LinkedBlockingQueue<>();

        @Bean
        DefaultMessageListenerContainer container(@Qualifier("work") Executor consumers) {
            DefaultMessageListenerContainer container = new DefaultMessageListenerContainer();
            container.setConnectionFactory(BROKER);
            container.setDestinationName("orders");
            container.setConcurrentConsumers(2);
            container.setTaskExecutor(consumers);
            container.setRecoveryInterval(10);
            container.setReceiveTimeout(10);

            container.setMessageListener((MessageListener) received::add);
            return container;
        }
    }

    static class EarlyAcknowledgments {
        @Async("work")
        @JmsListener(destination = "orders")
        public void onOrder(String order) {}
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void startUpNamesAnAsyncListener(CapturedOutput output) {
        Side.POOL.start(EarlyAcknowledgments.class).close();

        assertThat(output).contains("EarlyAcknowledgments.onOrder is an @Async JMS listener");
    }

    private static BrokerService startBroker() throws Exception {
        BrokerService broker = new BrokerService();
        broker.setBrokerName("orders");
        broker.setPersistent(false);
        broker.setUseJmx(false);
        broker.setAdvisorySupport(false);
        broker.setUseShutdownHook(false);
        broker.start();
        BROKER_IS_UP.set(true);
        return broker;
    }

    @Test
    void everyConsumerComesBackAfterABrokenConnectionAndNoneHoldsUpTheClose() throws Exception {
        BrokerService broker = startBroker();
        try (App app = Side.POOL.start(Listening.class)) {
            DefaultMessageListenerContainer container = app.bean(DefaultMessageListenerContainer.class);
            App.until(container::isRegisteredWithDestination);
            BROKER_IS_UP.set(false);
            broker.stop();
            App.until(container::isRecovering);
            broker = startBroker();

            new JmsTemplate(BROKER).convertAndSend("orders", "after the break");

            assertThat(app.bean(Listening.class).received.poll(30, TimeUnit.SECONDS))
                    .isNotNull();
            App.until(() ->
                    app.pool("work").snapshot().tasks().submitted() > 2 && container.getActiveConsumerCount() == 2);
            assertThat(container.getPausedTaskCount()).isZero();
            assertThat(app.pool("work").snapshot().tasks().rejected()).isZero();
        } finally {
            broker.stop();
        }
    }
}
