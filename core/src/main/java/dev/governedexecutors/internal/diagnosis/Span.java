package dev.governedexecutors.internal.diagnosis;

/** What happened between two samples. */
record Span(Sample from, Sample to) {
    /** Above this share of its CPUs, a process has none to spare. */
    private static final double BUSY_PROCESS = 0.85;

    private static final int ENOUGH_LOOKS = 6;

    long length() {
        return to.at() - from.at();
    }

    Sample.Counts counts() {
        return to.counts().since(from.counts());
    }

    RunTimes runs() {
        return to.runs().since(from.runs());
    }

    double arrivalsPerSecond() {
        return (double) counts().submitted() * 1e9 / (double) Math.max(1, length());
    }

    /** The slots that were busy on average, by Little's law. */
    double busySlots() {
        return Math.min(to.bounds().maxSize(), (double) runs().total() / (double) Math.max(1, length()));
    }

    /** A task's mean CPU time, or a negative number if it could not be measured. */
    double cpuPerTask() {
        long busy = to.cpu().watchedBusy() - from.cpu().watchedBusy();
        long cpu = to.cpu().watched() - from.cpu().watched();
        return busy <= 0 || cpu <= 0 ? -1 : Math.min(1, (double) cpu / (double) busy) * runs().mean();
    }

    /** How many CPUs the whole process used on average. */
    double cpusInUse() {
        return (double) (to.cpu().process() - from.cpu().process()) / (double) Math.max(1, length());
    }

    /** How many the tasks used. Where that could not be measured, they are taken to have used all that the process did. */
    double cpusOfTasks() {
        return cpuPerTask() < 0 ? cpusInUse() : cpuPerTask() * (double) runs().count() / (double) length();
    }

    /** The share of the busy threads that computed or waited for a CPU, or a negative number if too few were seen. */
    double computingShare() {
        long looks = to.cpu().looks() - from.cpu().looks();
        return looks < ENOUGH_LOOKS
                ? -1
                : (double) (to.cpu().computing() - from.cpu().computing()) / (double) looks;
    }

    /** Whether the process has no CPU to spare, or far more threads want one than get one, as on a busy machine. */
    boolean isShortOfCpu() {
        return cpusInUse() > BUSY_PROCESS * to.cpu().count()
                || computingShare() * busySlots() > 1.5 * cpusOfTasks() + 1 + Math.sqrt(busySlots()) / 2;
    }
}
