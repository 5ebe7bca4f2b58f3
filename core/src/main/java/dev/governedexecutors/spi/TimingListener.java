package dev.governedexecutors.spi;

/** Receives each task's times, on the thread that ran it and outside the pool's locks. */
@FunctionalInterface
public interface TimingListener {

    /** Called when a task's body has returned or thrown. */
    void taskEnded(long waitNanos, long runNanos);
}
