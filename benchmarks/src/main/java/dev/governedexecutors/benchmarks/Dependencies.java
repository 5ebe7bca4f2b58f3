package dev.governedexecutors.benchmarks;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleSupplier;

/** What one service calls. Each call sleeps for as long as the incident says. */
final class Dependencies implements AutoCloseable {
    private final Incident incident;
    private final DoubleSupplier clock;
    private final AtomicInteger quotes = new AtomicInteger();
    private final AtomicInteger orders = new AtomicInteger();
    private final CountDownLatch closed = new CountDownLatch(1);

    /** @param clock seconds since the load began */
    Dependencies(Incident incident, DoubleSupplier clock) {
        this.incident = incident;
        this.clock = clock;
    }

    void quote() {
        sleep(incident.quoteTime(clock.getAsDouble(), quotes.incrementAndGet()));
        quotes.decrementAndGet();
    }

    void order() {
        sleep(incident.orderTime(clock.getAsDouble(), orders.incrementAndGet()));
        orders.decrementAndGet();
    }

    private void sleep(double seconds) {
        try {
            boolean unused = closed.await((long) (seconds * 1e9), TimeUnit.NANOSECONDS);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    /** Ends every call, so that a backlog drains at once. */
    @Override
    public void close() {
        closed.countDown();
    }
}
