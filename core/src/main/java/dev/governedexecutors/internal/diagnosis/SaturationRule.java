package dev.governedexecutors.internal.diagnosis;

import dev.governedexecutors.internal.logging.Figures;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Notices that a pool has too few slots for its work. What {@link HotKeyRule} explains is left out. */
final class SaturationRule {
    private SaturationRule() {}

    /** Returns what was seen, if the pool turns work away or its queue stays full. */
    static @Nullable String judge(Window window) {
        List<Span> refusing = refusingSteps(window);
        if (!refusing.isEmpty()) {
            Span since = new Span(refusing.get(0).from(), window.newest());
            long turnedAway = refusing.stream()
                    .mapToLong(step -> step.counts().turnedAway())
                    .sum();
            // An idle pool takes no samples, so its first step can be far longer than the work in it.
            long time = window.newest().at()
                    - refusing.get(0).to().at()
                    + Math.min(refusing.get(0).length(), Window.LENGTH / 5);
            return turnedAway + (turnedAway == 1 ? " task was" : " tasks were") + " turned away in the last "
                    + Figures.time(time) + ", and " + since.runs().count() + " finished. Now "
                    + window.newest().fullness() + ".";
        }
        return staysFull(window)
                ? "The queue has been nearly full for "
                        + Figures.time(window.whole().length()) + ". Now "
                        + window.newest().fullness() + "."
                : null;
    }

    static boolean staysFull(Window window) {
        return window.always(sample -> sample.isFull() && !sample.waitsForKeys());
    }

    static List<Span> refusingSteps(Window window) {
        return window.steps().stream()
                .filter(step -> step.counts().turnedAway() > 0 && !step.to().waitsForKeys())
                .toList();
    }
}
