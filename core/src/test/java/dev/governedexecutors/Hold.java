package dev.governedexecutors;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** A task that runs until it is released. It notes interrupts and carries on, as stubborn code does. */
public final class Hold implements Runnable {
    private final CountDownLatch released = new CountDownLatch(1);
    private final AtomicInteger entered = new AtomicInteger();
    private final Semaphore interrupts = new Semaphore(0);

    @Override
    public void run() {
        entered.incrementAndGet();
        while (released.getCount() > 0) {
            try {
                released.await();
            } catch (InterruptedException e) {
                interrupts.release();
            }
        }
    }

    public void release() {
        released.countDown();
    }

    public int entered() {
        return entered.get();
    }

    public void awaitEntered(int tasks) {
        PoolTestBase.until(() -> entered.get() >= tasks);
    }

    public void awaitInterrupt() {
        PoolTestBase.until(interrupts::tryAcquire);
    }

    public void assertNotInterrupted() {
        assertThat(interrupts.availablePermits()).isZero();
    }
}
