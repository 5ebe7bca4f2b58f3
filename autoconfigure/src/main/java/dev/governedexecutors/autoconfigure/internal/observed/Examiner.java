package dev.governedexecutors.autoconfigure.internal.observed;

import dev.governedexecutors.Diagnosis;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says what is wrong with one observed pool. One thread asks it, once a second. */
interface Examiner {

    Map<Diagnosis.Code, Explanation> examine(long now, Figures figures);

    /** A finding's message, and the rule that would end it, if one would. */
    record Explanation(String text, @Nullable SuggestedRule fence) {
        Explanation after(String seen) {
            return new Explanation(seen + text, fence);
        }
    }
}
