package dev.governedexecutors.autoconfigure.internal.observed;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.spi.FindingLog;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pool that is only watched. Nothing that goes wrong in watching it reaches the application. */
public final class ObservedPool {
    private static final Logger log = LoggerFactory.getLogger(ObservedPool.class);

    private final String name;
    private final String type;
    private final Supplier<Figures> figures;
    private final Examiner examiner;
    private final FindingLog findings;
    private volatile @Nullable SuggestedRule fence;
    private volatile boolean faultLogged;

    ObservedPool(String name, String type, Supplier<Figures> figures, Examiner examiner) {
        this.name = name;
        this.type = type;
        this.figures = figures;
        this.examiner = examiner;
        this.findings = new FindingLog(name);
    }

    public String name() {
        return name;
    }

    public String type() {
        return type;
    }

    /** Null if the pool cannot be read now. */
    public @Nullable Figures figures() {
        try {
            return figures.get();
        } catch (RuntimeException | LinkageError fault) {
            logOnce(fault);
            return null;
        }
    }

    public Diagnosis diagnosis() {
        return findings.diagnosis();
    }

    /** The settings that would have fenced in the latest trouble, as YAML. */
    public @Nullable String fence() {
        SuggestedRule latest = fence;
        return latest == null ? null : latest.asBlock();
    }

    void examine(long now) {
        Map<Diagnosis.Code, String> messages = new EnumMap<>(Diagnosis.Code.class);
        try {
            examiner.examine(now, figures.get()).forEach((code, explanation) -> {
                SuggestedRule advised = explanation.fence();
                messages.put(code, explanation.text() + (advised == null ? "" : advised.asAdvice()));
                fence = advised == null ? fence : advised;
            });
        } catch (RuntimeException | LinkageError fault) {
            logOnce(fault);
        }
        findings.update(messages);
    }

    private void logOnce(Throwable fault) {
        if (!faultLogged) {
            faultLogged = true;
            log.warn("Pool '{}' could not be observed. The application is not affected.", name, fault);
        }
    }
}
