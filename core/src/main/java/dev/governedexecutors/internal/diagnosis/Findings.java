package dev.governedexecutors.internal.diagnosis;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.Diagnosis.Code;
import dev.governedexecutors.internal.logging.Figures;
import dev.governedexecutors.internal.logging.Log;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Publishes a pool's diagnosis, and logs each finding once when it starts and once when it clears. Thread-safe. */
public final class Findings {
    /** A deadlock is over as soon as it is proved, so it stays on show long enough to be seen. */
    private static final long STARVATION_SHOWN = TimeUnit.SECONDS.toNanos(8);

    private static final Report HEALTHY = new Report(List.of(), null, null);

    private final String pool;
    private volatile Report report = HEALTHY;

    @GuardedBy("this")
    private @Nullable String starvation;

    @GuardedBy("this")
    private long starvationUntil;

    private record Report(
            List<Finding> findings,
            @Nullable Saturation lastSaturation,
            @Nullable Advice advice) implements Diagnosis {}

    private record Trouble(Code code, String message, Instant since) implements Diagnosis.Finding {}

    private record FullPool(Instant at, int active, int queued, List<Diagnosis.Spot> spots)
            implements Diagnosis.Saturation {}

    public Findings(String pool) {
        this.pool = pool;
    }

    public Diagnosis diagnosis() {
        return report;
    }

    public boolean hasAny() {
        return !report.findings().isEmpty();
    }

    public void saturated(int active, int queued, Stacks stacks) {
        FullPool full = new FullPool(Instant.now(), active, queued, stacks.spots());
        synchronized (this) {
            report = new Report(report.findings(), full, report.advice());
        }
    }

    /** Returns the log line to write, if this is news. */
    public synchronized List<Runnable> starved(String message, long now) {
        starvation = message;
        starvationUntil = now + STARVATION_SHOWN;
        Map<Code, String> found = new EnumMap<>(Code.class);
        report.findings().forEach(finding -> found.put(finding.code(), finding.message()));
        return publish(found, report.advice(), now);
    }

    public void update(Map<Code, String> found, Diagnosis.@Nullable Advice advice, long now) {
        publish(found, advice, now).forEach(Runnable::run);
    }

    private synchronized List<Runnable> publish(Map<Code, String> found, Diagnosis.@Nullable Advice advice, long now) {
        if (starvation != null && now < starvationUntil) {
            found.put(Code.STARVATION, starvation);
            found.remove(Code.STALLED);
        }
        List<Runnable> lines = new ArrayList<>(0);
        Map<Code, Instant> since = new EnumMap<>(Code.class);
        for (Diagnosis.Finding old : report.findings()) {
            since.put(old.code(), old.since());
            if (!found.containsKey(old.code())) {
                String lasted = Figures.time(
                        Duration.between(old.since(), Instant.now()).toNanos());
                lines.add(() ->
                        Log.write(log -> log.info("Pool '{}': {} has cleared, after {}.", pool, old.code(), lasted)));
            }
        }
        List<Diagnosis.Finding> findings = new ArrayList<>(0);
        found.forEach((code, message) -> {
            if (!since.containsKey(code)) {
                lines.add(() -> Log.write(log -> log.warn("Pool '{}': {}. {}", pool, code, message)));
            }
            findings.add(new Trouble(code, message, since.getOrDefault(code, Instant.now())));
        });
        report = new Report(List.copyOf(findings), report.lastSaturation(), advice);
        return lines;
    }
}
