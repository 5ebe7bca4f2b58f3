package dev.governedexecutors.internal.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A pool's samples of the last five seconds. */
final class Window {
    static final long LENGTH = TimeUnit.SECONDS.toNanos(5);

    /** Oldest first. The first is the last one before the window. */
    private final List<Sample> samples = new ArrayList<>();

    Window(Sample start) {
        samples.add(start);
    }

    /** @param leaving hears of each step that is now too old */
    void add(Sample sample, Consumer<Span> leaving) {
        samples.add(sample);
        while (sample.at() - samples.get(1).at() >= LENGTH) {
            leaving.accept(new Span(samples.remove(0), samples.get(0)));
        }
    }

    Sample newest() {
        return samples.get(samples.size() - 1);
    }

    Span whole() {
        return new Span(samples.get(0), newest());
    }

    /** That many steps up to now, or as many as there are. */
    Span last(int steps) {
        return new Span(samples.get(Math.max(0, samples.size() - 1 - steps)), newest());
    }

    /** From each sample to the next. */
    List<Span> steps() {
        return IntStream.range(1, samples.size())
                .mapToObj(i -> new Span(samples.get(i - 1), samples.get(i)))
                .toList();
    }

    /** The shortest stretch up to now that is enough, or else the whole. */
    Span shortest(Predicate<Span> enough) {
        for (int steps = 1; steps < samples.size() - 1; steps++) {
            if (enough.test(last(steps))) {
                return last(steps);
            }
        }
        return whole();
    }

    /** Whether that has held at each sample for the window's whole length. */
    boolean always(Predicate<Sample> condition) {
        return whole().length() >= LENGTH && samples.stream().allMatch(condition);
    }
}
