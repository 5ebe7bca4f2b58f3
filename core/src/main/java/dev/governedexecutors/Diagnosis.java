package dev.governedexecutors;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a pool has concluded about itself. It looks once a second while it has work, so reading this costs nothing. No
 * part of it holds a task's arguments, key or exception message. Only pools implement these interfaces, and later versions
 * add methods to them.
 */
public interface Diagnosis {

    /** What is wrong now, worst first. */
    List<Finding> findings();

    /** The last 20 findings that have ended, newest first. */
    List<PastFinding> history();

    /** The last 20 changes to the running pool's settings, newest first. */
    List<Change> changes();

    /** Whether tasks are in a deadlock that the pool cannot break. Only a restart ends that. */
    boolean isDeadlocked();

    /** What the workers were doing when the pool last filled up. */
    @Nullable
    Saturation lastSaturation();

    /** A size for the busiest load of about the last 15 minutes, if the evidence tells. */
    @Nullable
    Advice advice();

    /** Why there is no advice, or null if there is some. */
    @Nullable
    String whyNoAdvice();

    /** Whether there is such a finding now. */
    default boolean has(Code code) {
        return findings().stream().anyMatch(finding -> finding.code() == code);
    }

    /** The kinds of trouble, worst first. */
    enum Code {
        /** Tasks were deadlocked waiting on tasks that could not start. */
        STARVATION,
        /** Work waits and nothing finishes, or futures wait for a callback thread. */
        STALLED,
        /** Most tasks throw or time out. */
        FAILING,
        /** Run time has risen against the pool's own past, and CPU time has not. */
        SLOW_DEPENDENCY,
        /** Tasks of a few keys fill the queue, while slots are free. */
        HOT_KEY,
        /** Work is being turned away, or the queue stays full. */
        SATURATED;

        private final String text = Words.kebab(this);

        /** The name as written at the endpoint. */
        @Override
        public String toString() {
            return text;
        }
    }

    /** One trouble. */
    interface Finding {
        /** Its kind. */
        Code code();

        /** What was seen, with figures, and what to do. */
        String message();

        /** When it was first seen. */
        Instant since();
    }

    /** A trouble that has ended. Its message is the one that was logged. */
    interface PastFinding extends Finding {
        /** When it was seen to have ended. */
        Instant until();
    }

    /** A change to one setting of a running pool. */
    interface Change {
        /** When it was made. */
        Instant at();

        /** What it changed. */
        Setting setting();

        /** The value before, as it is written in settings. */
        String from();

        /** The value after. */
        String to();
    }

    /** A full pool. */
    interface Saturation {
        /** When its workers were looked at. */
        Instant at();

        /** Tasks that held a slot. */
        int active();

        /** Tasks that waited. */
        int queued();

        /** Where a sample of the workers stood, commonest first. */
        List<Spot> spots();
    }

    /** A place where workers stood. */
    interface Spot {
        /** The innermost frame that is not the JDK's or the pool's. */
        String frame();

        /** The innermost frame that is the application's own, if there is one. */
        @Nullable
        String applicationFrame();

        /** How many stood there. */
        int workers();
    }

    /** The measurements of a few busy seconds, and the size that they call for. */
    interface Advice {
        /** When the load was measured. */
        Instant at();

        /** Tasks offered, refused ones included. */
        double arrivalsPerSecond();

        /** A task's mean run time, with the stages that its thread ran afterwards. */
        Duration runTime();

        /** The part of that spent on a CPU; null where the JVM cannot tell, as on virtual threads. */
        @Nullable
        Duration cpuTime();

        /** The CPUs that the JVM may use. */
        int cpus();

        /** Enough slots for the arrivals, and no more than the CPUs can keep busy. */
        int maxSize();

        /** Whether the arrivals need more slots than the CPUs can keep busy. */
        boolean isLimitedByCpu();

        /** How {@link #maxSize()} comes about. */
        String arithmetic();
    }
}
