package dev.governedexecutors.spi;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.internal.diagnosis.ObservedRules;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The rules by which a pool judges itself, for work that something else runs. Applications do not need this. */
public interface Rules {

    /** Times are in nanoseconds, on any one clock that starts at zero or later. */
    static Rules startingAt(long now) {
        return new ObservedRules(now);
    }

    /**
     * The work at one moment.
     *
     * @param oldest how long the work has been piling up, or zero if it is not
     * @param threads some that do the work, if there is reason to look at them
     * @param computesByDesign whether a queue is normal while those threads compute
     */
    record Load(int active, int max, int queued, Duration oldest, List<Thread> threads, boolean computesByDesign) {}

    /** One piece of work has ended after that time. Any thread may call this. */
    void ended(long nanos);

    /** To be called about once a second, by one thread at a time. It returns what was seen, for each finding that holds. */
    Map<Diagnosis.Code, String> judge(long now, Load load);

    /** How many pieces of work have been in progress at once at busy times, apart from any slowdown; 0 if it is not known. */
    double usualConcurrency();
}
