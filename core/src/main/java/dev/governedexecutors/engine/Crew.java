package dev.governedexecutors.engine;

import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.Refusal.Reason;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Starts, parks, wakes and retires a pool's threads. Guarded by the floor's lock.
 *
 * <p>A worker that runs a future's dependent stages is <em>away</em>: it holds no slot, and cannot take a task. Another
 * thread starts in its stead while there are fewer than the limit. One that stays away is <em>stuck</em>, and is
 * replaced even beyond the limit, up to twice that, so that a callback that blocks does not cost the pool a slot.
 */
final class Crew {
    private final Floor floor;
    final Threads threads;
    private final Runner runner;
    private final List<Worker> workers = new ArrayList<>(0);

    /** Parked workers, the last to park first, so that the others can time out. */
    private final ArrayDeque<Worker> idle = new ArrayDeque<>(0);

    private final LogLimit failureLines = new LogLimit();
    private @Nullable Worker scout;

    /** Whether the scout may be on the bell. If not, it is awake, and there is no need to look. */
    private boolean hung;

    private int size;
    private int largest;
    private int away;
    private int stuck;

    /** A thread failed to start. Until the next patrol, only a submitter tries again. */
    private boolean paused;

    Crew(Floor floor, Threads threads, Runner runner) {
        this.floor = floor;
        this.threads = threads;
        this.runner = runner;
    }

    int size() {
        return size;
    }

    List<Worker> workers() {
        return workers;
    }

    int largest() {
        return largest;
    }

    int available() {
        return size - away;
    }

    /** Whether no further task would get a thread of its own. */
    boolean isComplete() {
        return size >= floor.limit() + Math.min(stuck, floor.limit());
    }

    private boolean isShort() {
        return (!isComplete() && available() < floor.active()) || (size == 0 && keepsJvmAlive());
    }

    /** The shared timer is a daemon, so without one thread here a process that only has schedules would exit. */
    private boolean keepsJvmAlive() {
        return floor.agenda.size() > 0 && !floor.settings.daemon() && floor.lifecycle.state() != State.SUSPENDED;
    }

    /** Starts a thread for each task that has a slot and lacks one. */
    void hire() {
        while (isShort() && !paused) {
            hireOne();
        }
    }

    void prestart() {
        while (floor.lifecycle.state() == State.RUNNING
                && floor.settings.prestart()
                && size < floor.settings.coreSize()) {
            hireOne();
        }
    }

    private void hireOne() {
        Worker worker = enlist();
        floor.chores.run(() -> launch(worker, null));
    }

    /**
     * Starts the thread that a task just accepted needs.
     *
     * @return null if it needs none; else where the submitter, after unlocking, finds the refusal if the start failed
     */
    @Nullable
    AtomicReference<Verdict> hireFor(Task task) {
        if (!isShort()) {
            return null;
        }
        Worker worker = enlist();
        AtomicReference<Verdict> refusal = new AtomicReference<>();
        floor.chores.run(() -> refusal.set(launch(worker, task)));
        return refusal;
    }

    private Worker enlist() {
        Worker worker = new Worker(floor, runner);
        worker.index = workers.size();
        workers.add(worker);
        size++;
        return worker;
    }

    /** Outside the locks. */
    private @Nullable Verdict launch(Worker worker, @Nullable Task sponsor) {
        try {
            threads.launch(worker);
            return null;
        } catch (Throwable cause) {
            floor.lockAll();
            try {
                return launchFailed(worker, sponsor, cause);
            } finally {
                floor.unlock();
            }
        }
    }

    private @Nullable Verdict launchFailed(Worker worker, @Nullable Task sponsor, Throwable cause) {
        long now = floor.clock.now();
        dismiss(worker);
        paused = true;
        floor.patrol.watch(now);
        if (failureLines.allows(now)) {
            String line = "Pool '" + floor.settings.name() + "' could not start a thread, and has " + size + "."
                    + failureLines.takeSkipped();
            floor.chores.tell(() -> Guard.LOG.error(line, cause));
        }
        if (sponsor != null && (sponsor.state == Task.STARTING || sponsor.state == Task.QUEUED)) {
            floor.settle(sponsor, Outcome.REJECTED, Reason.NO_THREAD);
            return floor.losses.refusal(sponsor, Reason.NO_THREAD, now);
        }
        // Where some thread lives, it will come to these tasks. A task that cannot be dropped waits for the next try.
        Task task = floor.starting.first();
        if (size == 0 && task != null && task.droppable()) {
            floor.losses.drop(task, floor.losses.loss(Reason.NO_THREAD, now), now);
        }
        return null;
    }

    /** A worker is back under the lock, from wherever it was. */
    void report(Worker worker) {
        switch (worker.post) {
            case NEW -> largest = Math.max(largest, size);
            case IDLE -> {
                if (scout == worker) {
                    scout = null;
                    hang(null);
                } else {
                    idle.removeLastOccurrence(worker);
                }
            }
            case TELLING -> floor.telling--;
            case AWAY -> {
                floor.telling--;
                away--;
            }
            case STUCK -> {
                floor.telling--;
                away--;
                stuck--;
            }
            case WORKING -> {}
        }
        worker.post = Worker.Post.WORKING;
    }

    /** The worker is about to complete a future. */
    void sendToTell(Worker worker, boolean hasStages, long now) {
        floor.telling++;
        if (hasStages) {
            away++;
            // Tasks in the inbox were counting on this thread.
            floor.collect();
        }
        worker.post = hasStages ? Worker.Post.AWAY : Worker.Post.TELLING;
        worker.freeSince = now;
    }

    /**
     * The worker found no task. It becomes the scout, unless one is already on its way.
     *
     * @param lookAgain whether it will look once more before it parks, so that no producer need wake it
     */
    void rest(Worker worker, boolean lookAgain) {
        worker.post = Worker.Post.IDLE;
        Worker former = scout;
        if (former != null && floor.door.takeBell() == null) {
            idle.push(worker);
            return;
        }
        if (former != null) {
            idle.push(former);
        }
        scout = worker;
        hang(lookAgain ? null : worker);
    }

    /** Sees that some worker will notice new work, and returns the one to wake if there is work already. */
    @Nullable
    Worker appointScout() {
        if (scout == null ? idle.isEmpty() : !hung) {
            return null;
        }
        boolean hasWork = !floor.starting.isEmpty();
        if (!hasWork && !floor.hasFreeSlot()) {
            return null;
        }
        if (scout == null) {
            scout = idle.pop();
            hang(scout);
        }
        if (!hasWork && floor.inbox.isEmpty()) {
            return null;
        }
        hung = false;
        return floor.door.takeBell();
    }

    private void hang(@Nullable Worker worker) {
        if (hung || worker != null) {
            hung = worker != null;
            floor.door.bell.set(worker);
        }
    }

    /** How long a worker with nothing to do should stay, in all. */
    long patience() {
        Tuning tuning = floor.tuning;
        if (size == 1 && keepsJvmAlive()) {
            return Timekeeper.NEVER;
        }
        if (floor.lifecycle.state() != State.RUNNING || size - stuck > tuning.maxSize()) {
            return 0;
        }
        return size > tuning.keptThreads() ? tuning.keepAlive() : Timekeeper.NEVER;
    }

    /** Under both locks, since the door counts on its threads. */
    void dismiss(Worker worker) {
        if (worker.index >= 0) {
            Worker last = workers.remove(--size);
            if (last != worker) {
                last.index = worker.index;
                workers.set(last.index, last);
            }
            worker.index = -1;
            if (floor.tuning.queuesFirst()) {
                floor.limit(Math.max(floor.tuning.leastLimit(), Math.min(floor.limit(), size)));
            }
        }
    }

    /** Has every parked worker think again about staying. */
    void wakeIdle() {
        for (Worker worker : workers) {
            if (worker.post == Worker.Post.IDLE) {
                floor.chores.run(worker::wake);
            }
        }
    }

    /** Interrupts every worker that is in user code. */
    void interruptBusy() {
        for (Worker worker : workers) {
            if (worker.post != Worker.Post.IDLE && worker.post != Worker.Post.NEW) {
                worker.interrupt();
            }
        }
    }

    /** From the patrol: tries threads again, and gives up on workers that have been in callbacks since that time. */
    void review(long since) {
        paused = false;
        if (floor.telling == 0 || floor.starting.isEmpty()) {
            return;
        }
        for (Worker worker : workers) {
            if ((worker.post == Worker.Post.TELLING || worker.post == Worker.Post.AWAY) && worker.freeSince <= since) {
                away += worker.post == Worker.Post.TELLING ? 1 : 0;
                stuck++;
                worker.post = Worker.Post.STUCK;
            }
        }
    }
}
