package dev.governedexecutors.engine.diagnosis;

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

    Sample.RunTimes runs() {
        return to.runs().since(from.runs());
    }

    /** A task's mean CPU time, or a negative number if it could not be measured. */
    double cpuPerTask() {
        long busy = to.watchedBusy() - from.watchedBusy();
        long cpu = to.watchedCpu() - from.watchedCpu();
        return busy <= 0 || cpu <= 0 ? -1 : Math.min(1, (double) cpu / (double) busy) * runs().mean();
    }

    /** From 0 to 1. */
    double processLoad() {
        return (double) (to.processCpu() - from.processCpu()) / ((double) length() * to.cpus());
    }
}
