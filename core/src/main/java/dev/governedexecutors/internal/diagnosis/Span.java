package dev.governedexecutors.internal.diagnosis;

/** What happened between two samples. */
record Span(Sample from, Sample to) {

    long length() {
        return to.at() - from.at();
    }

    long submitted() {
        return to.submitted() - from.submitted();
    }

    long turnedAway() {
        return to.turnedAway() - from.turnedAway();
    }

    RunTimes runs() {
        return to.runs().since(from.runs());
    }

    /** A task's mean CPU time, or a negative number if it could not be measured. */
    double cpuPerTask() {
        long busy = to.cpu().watchedBusy() - from.cpu().watchedBusy();
        long cpu = to.cpu().watched() - from.cpu().watched();
        return busy <= 0 || cpu <= 0 ? -1 : Math.min(1, (double) cpu / (double) busy) * runs().mean();
    }

    /** From 0 to 1. */
    double processLoad() {
        return (double) (to.cpu().process() - from.cpu().process())
                / ((double) length() * to.cpu().count());
    }
}
