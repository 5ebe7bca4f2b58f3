package dev.governedexecutors.internal.diagnosis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Notices that a few keys fill the queue while slots are free. A key that merely has a backlog is no trouble. */
final class HotKeyRule {
    private HotKeyRule() {}

    /** Returns what was seen, if keys are what holds the pool back. */
    static @Nullable String judge(Window window) {
        List<Span> steps =
                window.steps().stream().filter(step -> step.to().waitsForKeys()).toList();
        long turnedAway =
                steps.stream().mapToLong(step -> step.counts().turnedAway()).sum();
        if (turnedAway == 0 && !window.always(sample -> sample.isFull() && sample.waitsForKeys())) {
            return null;
        }
        Sample seen = steps.get(steps.size() - 1).to();
        int keys = seen.load().busyKeys();
        return seen.load().queued() + " tasks waited behind " + (keys == 1 ? "one key" : keys + " keys") + ", while "
                + (seen.bounds().limit() - seen.load().active()) + " of "
                + seen.bounds().limit() + " slots were free"
                + (turnedAway == 0 ? "." : ", and " + turnedAway + " were turned away in the last seconds.");
    }
}
