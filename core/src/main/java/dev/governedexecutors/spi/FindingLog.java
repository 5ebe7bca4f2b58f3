package dev.governedexecutors.spi;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.internal.diagnosis.Diagnostician;
import dev.governedexecutors.internal.diagnosis.Findings;
import dev.governedexecutors.internal.diagnosis.Stacks;
import dev.governedexecutors.internal.diagnosis.Verdict;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Logs and remembers the findings of a pool that is not ours, as ours do theirs. Applications do not need this. */
public final class FindingLog {
    private final Findings findings;

    /** For the pool of that name. */
    public FindingLog(String pool) {
        this.findings = new Findings(pool);
    }

    /** Replaces the findings with those of these messages. */
    public void update(Map<Diagnosis.Code, String> messages) {
        Map<Diagnosis.Code, Verdict> verdicts = new EnumMap<>(Diagnosis.Code.class);
        messages.forEach((code, message) -> verdicts.put(code, Verdict.of(message)));
        findings.update(new Diagnostician.Conclusion(verdicts, null, "This pool is only observed."), 0);
    }

    /** The findings and their history. */
    public Diagnosis diagnosis() {
        return findings.diagnosis();
    }

    /**
     * Says where most of those stacks stand, in a sentence with a space before it, or else nothing.
     *
     * @param packages the application's own, if they are known
     */
    public static String describe(List<List<StackTraceElement>> stacks, List<String> packages) {
        return new Stacks(stacks, 0, packages).describe("threads");
    }
}
