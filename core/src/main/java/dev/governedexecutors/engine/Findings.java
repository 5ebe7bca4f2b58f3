package dev.governedexecutors.engine;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.Diagnosis.Code;
import dev.governedexecutors.Diagnosis.Finding;
import dev.governedexecutors.engine.diagnosis.Figures;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Publishes a pool's diagnosis, and logs each finding once when it starts and once when it clears. */
final class Findings {
    /** A deadlock is over as soon as it is proved, so it stays on show long enough to be seen. */
    private static final long STARVATION_SHOWN = TimeUnit.SECONDS.toNanos(8);

    private static final Diagnosis HEALTHY = new Diagnosis(List.of(), null, null);

    private final String pool;
    private volatile Diagnosis diagnosis = HEALTHY;

    // Guarded by this, which only couriers take.
    private @Nullable String starvation;
    private long starvationUntil;

    Findings(String pool) {
        this.pool = pool;
    }

    Diagnosis diagnosis() {
        return diagnosis;
    }

    boolean hasAny() {
        return !diagnosis.findings().isEmpty();
    }

    synchronized void saturated(Diagnosis.Saturation saturation) {
        diagnosis = new Diagnosis(diagnosis.findings(), saturation, diagnosis.advice());
    }

    /** Returns the log line to write, if this is news. */
    synchronized List<Runnable> starved(String message, long now) {
        starvation = message;
        starvationUntil = now + STARVATION_SHOWN;
        Map<Code, String> found = new EnumMap<>(Code.class);
        diagnosis.findings().forEach(finding -> found.put(finding.code(), finding.message()));
        return publish(found, diagnosis.advice(), now);
    }

    void update(Map<Code, String> found, Diagnosis.@Nullable Advice advice, long now) {
        Chores.runAll(publish(found, advice, now));
    }

    private synchronized List<Runnable> publish(Map<Code, String> found, Diagnosis.@Nullable Advice advice, long now) {
        if (starvation != null && now < starvationUntil) {
            found.put(Code.STARVATION, starvation);
            found.remove(Code.STALLED);
        }
        List<Runnable> lines = new ArrayList<>(0);
        Map<Code, Instant> since = new EnumMap<>(Code.class);
        for (Finding old : diagnosis.findings()) {
            since.put(old.code(), old.since());
            if (!found.containsKey(old.code())) {
                String lasted = Figures.time(
                        Duration.between(old.since(), Instant.now()).toNanos());
                lines.add(() -> Guard.LOG.info("Pool '{}': {} has cleared, after {}.", pool, old.code(), lasted));
            }
        }
        List<Finding> findings = new ArrayList<>(0);
        found.forEach((code, message) -> {
            if (!since.containsKey(code)) {
                lines.add(() -> Guard.LOG.warn("Pool '{}': {}. {}", pool, code, message));
            }
            findings.add(new Finding(code, message, since.getOrDefault(code, Instant.now())));
        });
        diagnosis = new Diagnosis(List.copyOf(findings), diagnosis.lastSaturation(), advice);
        return lines;
    }
}
