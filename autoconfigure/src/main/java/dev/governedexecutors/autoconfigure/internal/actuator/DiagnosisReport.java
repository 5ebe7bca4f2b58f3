package dev.governedexecutors.autoconfigure.internal.actuator;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.autoconfigure.internal.observed.Figures;
import dev.governedexecutors.autoconfigure.internal.observed.ObservedPool;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.actuate.endpoint.SanitizableData;

/** Lays out what a pool has concluded about itself, and an observed pool as a whole. */
final class DiagnosisReport {
    private DiagnosisReport() {}

    static Fields observed(ObservedPool pool) {
        Fields fields = new Fields().and("type", pool.type());
        Figures figures = pool.figures();
        if (figures != null) {
            fields.and("active", figures.active()).ifKnown("max", figures.max()).ifKnown("queued", figures.queued());
        }
        return addFindings(fields, pool.diagnosis()).ifKnown("fence", pool.fence());
    }

    static Fields addFindings(Fields fields, Diagnosis diagnosis) {
        return fields.and(
                        "findings",
                        diagnosis.findings().stream()
                                .map(DiagnosisReport::finding)
                                .toList())
                .and(
                        "history",
                        diagnosis.history().stream()
                                .map(past ->
                                        finding(past).and("until", past.until().toString()))
                                .toList());
    }

    static Fields addDetail(Fields detail, Diagnosis diagnosis, boolean withValues) {
        Diagnosis.Saturation saturation = diagnosis.lastSaturation();
        Diagnosis.Advice advice = diagnosis.advice();
        return detail.and(
                        "changes",
                        diagnosis.changes().stream()
                                .map(change -> change(change, withValues))
                                .toList())
                .ifKnown("lastSaturation", saturation == null ? null : saturation(saturation))
                .ifKnown("advice", advice == null ? null : advice(advice))
                .ifKnown("whyNoAdvice", diagnosis.whyNoAdvice());
    }

    static List<Fields> spots(List<Diagnosis.Spot> spots) {
        return spots.stream()
                .map(spot -> new Fields()
                        .and("frame", spot.frame())
                        .ifKnown("applicationFrame", spot.applicationFrame())
                        .and("workers", spot.workers()))
                .toList();
    }

    private static Fields finding(Diagnosis.Finding finding) {
        return new Fields()
                .and("code", finding.code().toString())
                .and("message", finding.message())
                .and("since", finding.since().toString());
    }

    private static Fields change(Diagnosis.Change change, boolean withValues) {
        return new Fields()
                .and("at", change.at().toString())
                .and("setting", change.setting().key())
                .and("from", withValues ? change.from() : SanitizableData.SANITIZED_VALUE)
                .and("to", withValues ? change.to() : SanitizableData.SANITIZED_VALUE);
    }

    private static Fields saturation(Diagnosis.Saturation saturation) {
        return new Fields()
                .and("at", saturation.at().toString())
                .and("active", saturation.active())
                .and("queued", saturation.queued())
                .and("spots", spots(saturation.spots()));
    }

    private static Fields advice(Diagnosis.Advice advice) {
        Duration cpuTime = advice.cpuTime();
        return new Fields()
                .and("maxSize", advice.maxSize())
                .and("at", advice.at().toString())
                .and("arithmetic", advice.arithmetic())
                .and("arrivalsPerSecond", Math.round(advice.arrivalsPerSecond() * 10) / 10.0)
                .and("runMillis", Fields.millis(advice.runTime()))
                .and("cpus", advice.cpus())
                .ifKnown("cpuMillis", cpuTime == null ? null : Fields.millis(cpuTime));
    }
}
