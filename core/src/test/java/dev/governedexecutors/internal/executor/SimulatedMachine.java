package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.concurrent.FakeTimer;
import dev.governedexecutors.internal.diagnosis.CpuMeter;
import dev.governedexecutors.internal.diagnosis.Sample;
import dev.governedexecutors.internal.diagnosis.ThreadMeter;
import dev.governedexecutors.internal.executor.SimulatedDependency.Health;
import dev.governedexecutors.internal.executor.SimulatedDependency.Model;
import java.util.List;

/** The CPUs that a simulated pool's tasks share, and what the JVM would report of its threads. */
final class SimulatedMachine implements ThreadMeter {
    static final int CPUS = 4;

    private final FakeTimer clock;
    private final SimulatedDependency cpus;
    private int available = CPUS;
    private int usedByProcess;
    private String waitsIn = "com.zaxxer.client.Connection.read";
    private int busy;
    private int computing;

    // Totals, as far as the last change.
    private long at;
    private long busyTime;
    private long cpuTime;
    private long processTime;
    private long looks;
    private long computingLooks;

    SimulatedMachine(FakeTimer clock) {
        this.clock = clock;
        this.cpus = new SimulatedDependency(clock, Model.SHARED, 1);
        giveAway(0, false);
    }

    /** Other work takes that many CPUs, in this process or in another. */
    void giveAway(int taken, boolean inProcess) {
        add();
        available = CPUS - taken;
        usedByProcess = inProcess ? taken : 0;
        cpus.become(Health.thrashing(available, 1));
    }

    void waitIn(String method) {
        waitsIn = method;
    }

    void countBusy(int change) {
        add();
        busy += change;
    }

    void compute(long nanos, Runnable then) {
        add();
        computing++;
        cpus.call(nanos, succeeded -> {
            add();
            computing--;
            then.run();
        });
    }

    private void add() {
        long elapsed = clock.now() - at;
        at = clock.now();
        busyTime += elapsed * busy;
        cpuTime += elapsed * Math.min(computing, available);
        processTime += elapsed * (Math.min(computing, available) + usedByProcess);
    }

    @Override
    public Sample.Cpu read(List<CpuMeter.Reading> workers, List<Thread> threads) {
        add();
        looks += threads.size();
        computingLooks += Math.round((double) threads.size() * computing / Math.max(1, busy));
        return new Sample.Cpu(busyTime, cpuTime, processTime, CPUS, looks, computingLooks);
    }

    @Override
    public List<StackTraceElement> stackOf(Thread thread) {
        int dot = waitsIn.lastIndexOf('.');
        return List.of(
                new StackTraceElement(waitsIn.substring(0, dot), waitsIn.substring(dot + 1), "Library.java", 1),
                new StackTraceElement("com.example.Ledger", "fetch", "Ledger.java", 12));
    }
}
