package dev.governedexecutors.internal.overload;

import org.jspecify.annotations.Nullable;

/**
 * Moves the limit to where successes a second are highest. It is plain arithmetic, with times in nanoseconds.
 *
 * <h2>The rule</h2>
 *
 * <p>By Little's law, throughput is the limit over the run time. A dependency's run time is flat up to some concurrency, its
 * knee, and grows beyond it. If it grows faster than the concurrency does, the best limit is the knee.
 *
 * <ol>
 *   <li><b>Measure.</b> Tasks that start while the limit is reached are timed, and give one point of a {@link RunTimeCurve}.
 *       When the run time at a limit is clearly not what it was, or an outage ends, the whole curve is forgotten.
 *   <li><b>Fit.</b> Once the pool is overloaded, the limit goes where a {@link KneeFit} of those points puts the peak. It stays
 *       within a third and a double of the limits that were measured.
 *   <li><b>Probe.</b> The {@link Prober} adds points on either side. The first is at half the limit, and is put off while the run
 *       time meets the {@link Baseline}. Those above the limit go on for as long as it is low, and are how a recovery is found.
 *   <li><b>Halve.</b> In a collapse, a measurement would take too long. So an overloaded pool halves its limit each time that
 *       the tasks in progress have run four times as long as before.
 *   <li><b>Lift.</b> A limit that has long not been reached is forgotten. So is one whose slots are all held by slow tasks from
 *       before, if the few tasks that start beside those meet the baseline.
 * </ol>
 *
 * <p>A dependency that is merely slow, or down, is as slow at half the limit, so the limit returns to {@code max-size}. One that
 * fails fast under load has a rule of its own, the {@link FailureLimit}.
 *
 * <p>Only successes are timed. {@link TrivialTasks} such as cache hits are left out, and so is the longest quarter of the rest.
 *
 * <p>Limits here count live slots. Those held by stuck tasks come on top, or a few such tasks would take them all.
 */
public final class AdaptiveLimit {
    private static final int COLLAPSE = 4;

    /** Tasks shorter than this share of the horizon are no collapse, whatever they took before. */
    private static final double LEAST_COLLAPSE = 1 / 8.0;

    /** A point can be the baseline if its variance is under the first, and the curve rises to it by under the second. */
    private static final double EXACT = 0.01;

    private static final double FLAT = 0.15;

    private static final int USUAL_MEMORY = 256;

    /** In horizons. If the last lift proved wrong within the longer time, the load comes in waves, and that time applies. */
    private static final int LIFT_AFTER = 10;

    private static final int LIFT_AFTER_WAVES = 100;

    private final int maxSize;
    private final TrivialTasks trivial = new TrivialTasks();
    private final Baseline baseline;
    private final OutageDetector outage = new OutageDetector();
    private final RunTimeSampler sampler = new RunTimeSampler(trivial);
    private final RunTimeCurve curve = new RunTimeCurve();
    private final Prober prober = new Prober(sampler, curve);
    private final FailureLimit failureLimit = new FailureLimit();
    private int chosen;

    /** Whether a cohort has ended at the chosen limit since it was chosen. */
    private boolean measured;

    /** Tasks that have started above the limit, one at a time, because nothing else was moving. */
    private @Nullable Cohort extra;

    private int extraConcurrency;
    private int stuck;
    private boolean reached;
    private boolean overloaded;

    /** The mean run time that a collapse is measured against. */
    private double usualRun;

    private long neededAt;

    /** After a lift: until when a new overload would count as the next wave. Otherwise 0. */
    private double wavesUntil;

    private int liftAfter = LIFT_AFTER;

    /**
     * How the pool stands.
     *
     * @param reached whether the limit has been reached since the last update
     * @param mean the recent mean run time
     * @param horizon the longest wait that matters
     */
    public record Conditions(int stuck, boolean reached, boolean overloaded, double mean, long horizon) {}

    public AdaptiveLimit(int maxSize) {
        this.maxSize = maxSize;
        this.chosen = maxSize;
        this.baseline = new Baseline(maxSize);
        sampler.follow(maxSize);
    }

    public int limit() {
        return (int) Math.min(maxSize, (long) Math.min(inForce(), failureLimit.limit()) + stuck);
    }

    /** Whether the dependency has been seen to fail fast below {@code max-size}. */
    public boolean isHeldByFailures() {
        return failureLimit.limit() < maxSize;
    }

    /** How many of that many running tasks are not stuck. */
    public int live(int running) {
        return Math.max(1, running - stuck);
    }

    private int ceiling() {
        return live(maxSize);
    }

    private int resting() {
        return Math.min(chosen, ceiling());
    }

    private int inForce() {
        Cohort probe = prober.inForce();
        return probe == null ? resting() : probe.limit();
    }

    /** A task starts as one of so many live ones. Returns its place in a cohort, if it is timed. */
    public Cohort.@Nullable Member started(int concurrency, long now) {
        int limit = inForce();
        if (concurrency > limit + limit / 16) {
            extra = extra == null ? sampler.newCohort(1, true) : extra;
            extraConcurrency = concurrency;
            return extra.isFull() ? null : extra.enrol(now);
        }
        if (concurrency < limit - limit / 16) {
            return null;
        }
        prober.countTask(trivial.shareOfOthers());
        Cohort probe = prober.inForce();
        if (probe == null) {
            return sampler.enrol(curve.at(limit) == null, now);
        }
        return probe.isFull() ? null : probe.enrol(now);
    }

    /**
     * A task has ended. The first two arguments are those of its start.
     *
     * @return whether to {@link #update} before its slot is filled: it shows that what looked like a hang may be a collapse
     */
    public boolean ended(int concurrency, Cohort.@Nullable Member member, long run, boolean succeeded, long now) {
        // A collapse in which every task times out looks like an outage, and only a lower limit can tell them apart.
        if (member != null && (succeeded || outage.isLongDown(Math.max((double) run, usualRun), now))) {
            member.ended(run);
        } else if (member != null) {
            member.withdraw();
        }
        failureLimit.record(concurrency, succeeded, overloaded);
        if (trivial.record(run, succeeded)) {
            baseline.clear();
            forgetMeasurements();
        }
        if (!succeeded) {
            outage.failed();
            return false;
        }
        usualRun += overloaded ? 0 : ((double) run - usualRun) / USUAL_MEMORY;
        if (trivial.includes(run)) {
            return false;
        }
        if (!overloaded && !reached && concurrency < live(limit()) && trivial.usualRun() > 0) {
            baseline.record(run);
        }
        boolean endsSilence = (double) run > COLLAPSE * usualRun && outage.isDown((double) run, now);
        if (outage.succeeded(trivial.usualRun(), now)) {
            // If a probe is in force, its limit may be what has ended the failures.
            moveTo(Math.min(inForce(), chosen));
            forgetMeasurements();
        }
        return endsSilence && overloaded;
    }

    public void update(Conditions pool, long now) {
        boolean moreStuck = pool.stuck() > stuck;
        stuck = pool.stuck();
        // The curve took those tasks for live ones. Only a limit that a collapse has cut is too dear to measure again.
        if (moreStuck && chosen > ceiling() / 2) {
            forgetMeasurements();
        }
        reached = pool.reached();
        overloaded = pool.overloaded();
        double horizon = Math.max(pool.mean(), (double) pool.horizon());
        liftIfUnneeded(horizon, now);
        double mean = pool.mean() / trivial.shareOfOthers();
        liftIfExtraTasksAreFast(mean, now);
        boolean learnt = measure(mean, now);
        learnt |= prober.finish(resting(), ceiling(), now, mean);
        if (!halveInCollapse(pool.horizon(), now) && learnt && (overloaded || chosen < maxSize)) {
            fitAndProbe();
        }
        if (wavesUntil > 0 && chosen < maxSize) {
            liftAfter = (double) now < wavesUntil ? LIFT_AFTER_WAVES : LIFT_AFTER;
            wavesUntil = 0;
        }
        sampler.follow(inForce());
    }

    private void liftIfUnneeded(double horizon, long now) {
        if (reached || limit() == maxSize) {
            neededAt = now;
        } else if ((double) (now - neededAt) > liftAfter * horizon) {
            wavesUntil = (double) now + LIFT_AFTER_WAVES * horizon;
            failureLimit.lift();
            moveTo(maxSize);
            forgetMeasurements();
        }
    }

    private void liftIfExtraTasksAreFast(double mean, long now) {
        if (extra == null || !extra.isFull() || !extra.hasEnded(now, mean)) {
            return;
        }
        Cohort.Result result = extra.result(now);
        extra = null;
        if (result.tasks() > 0 && extraConcurrency > resting() && baseline.isMetBy(sampler.estimate(result))) {
            moveTo(2 * extraConcurrency);
            forgetMeasurements();
        }
    }

    private void forgetMeasurements() {
        sampler.clear();
        curve.clear();
        prober.restart();
        measured = false;
    }

    /** Returns whether the curve has gained anything. */
    private boolean measure(double mean, long now) {
        boolean learnt = false;
        for (Cohort cohort; (cohort = sampler.poll(now, mean)) != null; ) {
            Cohort.Result result = cohort.result(now);
            if (result.tasks() == 0) {
                continue;
            }
            Estimate seen = sampler.estimate(result);
            if (curve.showsChange(cohort.limit(), seen)) {
                curve.clear();
                prober.restart();
                // Some of its tasks may be from before the change.
                seen = new Estimate(seen.mean(), seen.variance() + 0.1);
            }
            curve.add(cohort.limit(), seen);
            learnt = true;
            if (cohort.limit() == resting()) {
                measured = true;
                // One cohort can be short by chance.
                usualRun = Math.max(result.mean(), 0.75 * usualRun);
            }
        }
        // Such points counted slots that have since proved to be stuck.
        curve.forgetAbove(ceiling() + ceiling() / 8);
        return learnt;
    }

    private boolean halveInCollapse(long horizon, long now) {
        if (!overloaded || resting() == 1) {
            return false;
        }
        double soFar = sampler.meanSoFar(now);
        double usual = Math.max(usualRun, trivial.usualRun() * trivial.shareOfOthers());
        if (outage.isDown(soFar, now) || soFar <= Math.max(COLLAPSE * usual, LEAST_COLLAPSE * (double) horizon)) {
            return false;
        }
        usualRun = soFar;
        moveTo(resting() / 2);
        // The incident is new, even if the overload is not, so a recovery is looked for often again.
        prober.restart();
        return true;
    }

    private void fitAndProbe() {
        int limit = resting();
        Estimate atLimit = curve.at(limit);
        if (!measured || prober.inForce() != null || atLimit == null) {
            return;
        }
        if (chosen == maxSize
                && curve.size() > 2
                && atLimit.variance() < EXACT
                && curve.fit(ceiling()).rise(1, limit) < FLAT) {
            baseline.set(atLimit);
        }
        if (curve.hasSlope()) {
            int best = Math.max(curve.fit(ceiling()).bestLimit(), curve.lowest() / 3);
            moveTo((int) Math.min(best, Math.max(2L * limit, curve.highest())));
        }
        if (resting() == limit) {
            prober.startIfDue(limit, ceiling(), overloaded, baseline.isMetBy(atLimit));
        }
    }

    private void moveTo(int limit) {
        int next = limit >= ceiling() ? maxSize : limit;
        if (next != chosen) {
            chosen = next;
            measured = false;
            extra = null;
            prober.cancel();
        }
    }
}
