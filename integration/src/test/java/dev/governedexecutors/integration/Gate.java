package dev.governedexecutors.integration;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** A task that waits until the gate is opened, or its thread is interrupted. */
final class Gate implements Runnable {
    private final CountDownLatch opened = new CountDownLatch(1);
    private final AtomicInteger arrivals = new AtomicInteger();
    private volatile boolean interrupted;

    @Override
    public void run() {
        arrivals.incrementAndGet();
        try {
            opened.await();
        } catch (InterruptedException e) {
            interrupted = true;
        }
    }

    void awaitArrivals(int count) {
        App.until(() -> arrivals.get() >= count);
    }

    void open() {
        opened.countDown();
    }

    boolean wasInterrupted() {
        return interrupted;
    }
}
