package dev.governedexecutors.internal.diagnosis;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.Diagnosis.Advice;
import dev.governedexecutors.Diagnosis.Change;
import dev.governedexecutors.Diagnosis.Code;
import dev.governedexecutors.Diagnosis.Finding;
import dev.governedexecutors.Diagnosis.PastFinding;
import dev.governedexecutors.Diagnosis.Saturation;
import dev.governedexecutors.Setting;
import dev.governedexecutors.internal.logging.Figures;
import dev.governedexecutors.internal.logging.Log;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a pool's diagnosis and its history. It logs each finding when it starts, when its next step is first known, and
 * when it clears. Thread-safe.
 */
public final class Findings {
    /** A deadlock is over as soon as it is broken, so it stays on show long enough to be seen. */
    private static final long STARVATION_SHOWN = TimeUnit.SECONDS.toNanos(8);

    private static final int MOST_REMEMBERED = 20;

    private static final Report HEALTHY = new Report(
            List.of(), List.of(), List.of(), null, null, "The pool has had too little work to advise a size.", false);

    private final String pool;
    private volatile Report report = HEALTHY;

    @GuardedBy("this")
    private @Nullable Deadlock deadlock;

    private record Report(
            List<Finding> findings,
            List<PastFinding> history,
            List<Change> changes,
            @Nullable Saturation lastSaturation,
            @Nullable Advice advice,
            @Nullable String whyNoAdvice,
            boolean isDeadlocked)
            implements Diagnosis {}

    /** @param logged what was last logged of it, which is also what the history keeps */
    private record Trouble(Code code, String message, Instant since, Verdict logged) implements Finding {}

    private record EndedTrouble(Code code, String message, Instant since, Instant until) implements PastFinding {}

    private record LiveChange(Instant at, Setting setting, String from, String to) implements Change {}

    private record FullPool(Instant at, int active, int queued, List<Diagnosis.Spot> spots) implements Saturation {}

    private record Deadlock(String message, boolean broken, long shownUntil) {}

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
            replace(report.changes(), full);
        }
    }

    public synchronized void changed(Setting setting, String from, String to) {
        replace(prepend(new LiveChange(Instant.now(), setting, from, to), report.changes()), report.lastSaturation());
    }

    @GuardedBy("this")
    private void replace(List<Change> changes, @Nullable Saturation saturation) {
        Report old = report;
        report = new Report(
                old.findings(),
                old.history(),
                changes,
                saturation,
                old.advice(),
                old.whyNoAdvice(),
                old.isDeadlocked());
    }

    private static <T> List<T> prepend(T newest, List<T> older) {
        return Stream.concat(Stream.of(newest), older.stream())
                .limit(MOST_REMEMBERED)
                .toList();
    }

    /** Returns the log line to write, if this is news. */
    public synchronized List<Runnable> starved(String message, boolean broken, long now) {
        deadlock = new Deadlock(message, broken, now + STARVATION_SHOWN);
        Map<Code, Verdict> found = new EnumMap<>(Code.class);
        for (Finding finding : report.findings()) {
            found.put(
                    finding.code(),
                    new Verdict(finding.message(), ((Trouble) finding).logged().provisional()));
        }
        return publish(new Diagnostician.Conclusion(found, report.advice(), report.whyNoAdvice()), now);
    }

    public void update(Diagnostician.Conclusion conclusion, long now) {
        publish(conclusion, now).forEach(Runnable::run);
    }

    private synchronized List<Runnable> publish(Diagnostician.Conclusion conclusion, long now) {
        Map<Code, Verdict> found = conclusion.findings();
        deadlock = deadlock != null && now < deadlock.shownUntil() ? deadlock : null;
        if (deadlock != null) {
            found.put(Code.STARVATION, Verdict.of(deadlock.message()));
            found.remove(Code.STALLED);
        }
        List<Runnable> lines = new ArrayList<>(0);
        Map<Code, Trouble> before = new EnumMap<>(Code.class);
        List<PastFinding> history = report.history();
        for (Finding finding : report.findings()) {
            Trouble old = (Trouble) finding;
            before.put(old.code(), old);
            if (!found.containsKey(old.code())) {
                history = prepend(end(old, lines), history);
            }
        }
        List<Finding> findings = new ArrayList<>(0);
        found.forEach((code, verdict) -> findings.add(follow(code, verdict, before.get(code), lines)));
        report = new Report(
                List.copyOf(findings),
                history,
                report.changes(),
                report.lastSaturation(),
                conclusion.advice(),
                conclusion.whyNoAdvice(),
                deadlock != null && !deadlock.broken());
        return lines;
    }

    private Trouble follow(Code code, Verdict verdict, @Nullable Trouble old, List<Runnable> lines) {
        if (old != null && (!old.logged().provisional() || verdict.provisional())) {
            return new Trouble(code, verdict.message(), old.since(), old.logged());
        }
        lines.add(() -> Log.write(log -> log.warn("Pool '{}': {}. {}", pool, code, verdict.message())));
        return new Trouble(code, verdict.message(), old == null ? Instant.now() : old.since(), verdict);
    }

    private PastFinding end(Trouble trouble, List<Runnable> lines) {
        Instant until = Instant.now();
        String lasted = Figures.time(Duration.between(trouble.since(), until).toNanos());
        lines.add(
                () -> Log.write(log -> log.info("Pool '{}': {} has cleared, after {}.", pool, trouble.code(), lasted)));
        return new EndedTrouble(trouble.code(), trouble.logged().message(), trouble.since(), until);
    }
}
