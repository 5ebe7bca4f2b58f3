package dev.governedexecutors.engine;

import dev.governedexecutors.PoolHost;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.engine.sync.Mutex;
import org.jspecify.annotations.Nullable;

/**
 * The workers' side of a pool: which task holds which slot or place, and the one method that ends a task.
 *
 * <h2>Concurrency</h2>
 *
 * There are two locks, with plain single-threaded code behind each. The {@link Door}'s is the producers': a task with
 * room to spare is appended to the inbox under it, and that is all. The floor's guards everything else: the lists here
 * and the state of every task, the {@link Crew}, the {@link Ledger}. A worker takes it once a task, to end the last and
 * begin the next. Whatever needs an exact picture, or lowers a hard bound, takes both, the door's first.
 *
 * <p>A task in the inbox is accepted, and has a slot if one was free. The floor learns of it late, but no one can tell:
 * slots change hands only under the floor's lock, in order of arrival, and whoever needs to see the queue calls
 * {@link #collect} first.
 *
 * <p>Every holder of the lock leaves through {@link #unlock}, which restores the invariants. So no caller has to know
 * what its change sets off:
 *
 * <ul>
 *   <li>no task that could start waits while a slot is free, and no submitter waits while there is room;
 *   <li>there are as many threads as slots taken, so the submitter that needs a thread is the one that starts it;
 *   <li>while a slot is free and a worker is parked, one parked worker, the scout, is awake or hangs on the door's bell.
 * </ul>
 *
 * <p>The bell is one of two races outside the locks. A producer writes the inbox and then reads the bell; the floor writes
 * the bell and then reads the inbox. All four are volatile, so at least one side sees the other and wakes the scout.
 * The scout takes a task and appoints the next scout, so one wake-up is in flight at a time, and still every task that
 * has a slot starts although the others block.
 *
 * <p>No user code runs under a lock. It is put off as {@link Chores}. A future's result is decided under the lock,
 * with the counts, and published after it. Interrupts are sent under the lock, and a worker clears its flag under the
 * lock, so one cannot reach the wrong task.
 *
 * <p>A worker whose future has no dependents begins its next task before it publishes, and so holds that task <em>in
 * hand</em>. A stage can still come in between, and block. So the worker claims the task with a compare-and-set before
 * it runs it, and until then the patrol, a cancel or a shutdown can {@link #takeBack} the task as one that never began.
 *
 * <p>Running tasks are in no list, and the inbox is read no further than a worker needs. Each reference stored in a
 * long-lived object costs a memory fence under G1, and a plain task's whole way makes only three.
 */
final class Floor extends Mutex {
    final Door door;

    final Timekeeper clock;
    final Backlog backlog;
    final TaskList starting = new TaskList();

    final Ledger ledger = new Ledger();
    final Crew crew;
    final Losses losses;
    final Admission admission;
    final WaitingRoom waitingRoom;
    final Lifecycle lifecycle;
    final Patrol patrol;
    final Pace pace;
    final Agenda agenda;
    final Sampler sampler;

    // Written under both locks.
    volatile PoolSettings settings;

    Tuning tuning;

    Chores chores = new Chores();
    int lingering;

    /** Futures and log lines that workers and couriers have yet to deliver. */
    int telling;

    final Inbox inbox;
    private int running;
    private int publishedBound;
    private int publishedKeyed;
    private long publishedUntil = Timekeeper.NEVER;
    private int limit;
    private boolean holdsDoor;
    private boolean overtaken;
    private @Nullable Verdict foundFull;

    Floor(PoolSettings settings, PoolHost host, Threads threads, Runner runner, Timekeeper clock) {
        this.settings = settings;
        this.tuning = Tuning.of(settings);
        this.door = new Door(tuning);
        this.inbox = door.inbox;
        this.limit = tuning.leastLimit();
        this.clock = clock;
        this.backlog = new Backlog(clock);
        this.agenda = new Agenda(this);
        this.crew = new Crew(this, threads, runner);
        this.losses = new Losses(this, host);
        this.admission = new Admission(this);
        this.waitingRoom = new WaitingRoom(this);
        this.lifecycle = new Lifecycle(this);
        this.patrol = new Patrol(this);
        this.pace = new Pace(this);
        this.sampler = new Sampler(this);
    }

    int active() {
        return starting.size() + running;
    }

    int held() {
        return active() + backlog.size();
    }

    int limit() {
        return limit;
    }

    void limit(int slots) {
        if (overtaken) {
            collect();
        }
        limit = slots;
        collect();
    }

    int freePlaces() {
        return tuning.capacity() - agenda.size() - (backlog.size() - backlog.scheduledRuns());
    }

    boolean hasFreeSlot() {
        return active() < limit;
    }

    /** Takes both locks and empties the inbox, so that every figure is exact. */
    void lockAll() {
        long refused = door.lock();
        lock();
        holdsDoor = true;
        if (refused > 0) {
            losses.refusedAtDoor(refused);
        }
        collect();
    }

    /**
     * Under both locks, after a refusal: until they are next taken, the door may refuse by itself, if its one number says all
     * there is to say. The patrol takes them four times a second, so some refusals still come here to be logged.
     */
    void foundFull(Task task, long now) {
        if (!tuning.isPaced()
                && active() == limit
                && backlog.size() == tuning.capacity()
                && agenda.size() == 0
                && limit == tuning.maxSize()
                && doorBound() == held()) {
            foundFull = losses.refusal(task, Reason.QUEUE_FULL, now);
        }
    }

    /** Under both locks. From the first task that may overtake others, the inbox is read whole before a slot is given. */
    void expectOvertakers() {
        overtaken = true;
        door.overtaking = tuning.tenantPlaces() == Integer.MAX_VALUE;
    }

    /** Brings in all that the door has accepted. */
    void collect() {
        fill();
        for (Task task = inbox.poll(); task != null; task = inbox.poll()) {
            place(task);
        }
    }

    /** Accepts a task that did not come through the door. */
    void accept(Task task, long now) {
        task.acceptedAt = now;
        ledger.submittedDirectly++;
        patrol.watch(now);
        place(task);
    }

    private void place(Task task) {
        boolean ready = backlog.claimTurn(task);
        if (ready && hasFreeSlot()) {
            giveSlot(task);
        } else {
            enqueue(task, ready);
        }
    }

    private void enqueue(Task task, boolean ready) {
        task.state = Task.QUEUED;
        backlog.add(task, ready);
        if (task.deadlineIndex != 0) {
            patrol.comeBy(task.deadline);
        }
    }

    /** Gives each free slot to the queued task whose turn it is. */
    private void fill() {
        for (Task task; hasFreeSlot() && (task = backlog.poll()) != null; ) {
            giveSlot(task);
        }
    }

    private void giveSlot(Task task) {
        task.state = Task.STARTING;
        starting.add(task);
    }

    /** Begins the next task that has a slot, if any. */
    @Nullable
    Task begin(Worker worker, long now) {
        Task task = takeNext();
        while (task != null && task.deadline <= now && task.droppable()) {
            // The patrol is late, or the deadline passed while a worker woke.
            giveSlot(task);
            losses.drop(task, losses.loss(Reason.EXPIRED, now), now);
            task = takeNext();
        }
        if (task != null) {
            running++;
            worker.task = task;
            task.state = Task.RUNNING;
            task.holder = worker;
            // The worker read the clock before it had the lock, perhaps before this task came.
            worker.startedAt = Math.max(now, task.acceptedAt);
            if (!task.takenBack) {
                ledger.waits.record(worker.startedAt - task.acceptedAt, now);
            }
            if (!task.route().longLived()) {
                pace.began(worker, running);
            }
            patrol.watch(now);
            patrol.comeBy(worker.startedAt + tuning.runTimeout());
        }
        return task;
    }

    /** Undoes {@link #begin}, if the worker's task is still in hand: it is then the first of those that have a slot. */
    boolean takeBack(Worker worker) {
        Task task = worker.task;
        if (task == null || !worker.claimFromHand()) {
            return false;
        }
        running--;
        worker.task = null;
        worker.cohort = null;
        task.holder = null;
        task.takenBack = true;
        task.state = Task.STARTING;
        starting.addFirst(task);
        crew.sendToTell(worker, false, worker.freeSince);
        return true;
    }

    private @Nullable Task takeNext() {
        Task task = starting.first();
        if (task != null) {
            starting.remove(task);
            return task;
        }
        if (!hasFreeSlot()) {
            return null;
        }
        task = backlog.poll();
        while (task == null && (task = inbox.poll()) != null && !backlog.claimTurn(task)) {
            enqueue(task, false);
            task = null;
        }
        return task;
    }

    /**
     * Frees the slot of a task whose body has returned.
     *
     * @return whether this was its outcome; false if it had one already
     */
    boolean end(Task task, Outcome outcome, long now) {
        if (overtaken) {
            // The slot goes to the best of all that wait, and some may still be in the inbox.
            collect();
        }
        boolean decisive = settle(task, outcome, null);
        Worker worker = task.worker();
        long run = now - worker.startedAt;
        int grade = ledger.runs.record(run, now);

        lingering--;
        running--;
        worker.task = null;
        boolean typical = !task.route().longLived();
        vacate(task);
        if (typical) {
            ledger.ran(run, grade, now);
            worker.busyBefore += run;
            pace.ended(worker, run, now);
        }
        return decisive;
    }

    /**
     * Decides and counts an accepted task's outcome, unless it has one. A task that has not started leaves at once; one
     * that has keeps its slot until {@link #end}.
     */
    boolean settle(Task task, Outcome outcome, @Nullable Reason reason) {
        switch (task.state) {
            case Task.RUNNING -> {
                task.state = Task.LINGERING;
                lingering++;
            }
            case Task.STARTING -> {
                starting.remove(task);
                vacate(task);
            }
            case Task.QUEUED -> {
                backlog.remove(task);
                vacate(task);
            }
            default -> {
                return false;
            }
        }
        ledger.count(outcome, reason);
        return true;
    }

    /** Settles a task as cancelled, unless it has an outcome. */
    boolean cancel(Task task, boolean interrupt) {
        if (task.state == Task.RUNNING) {
            takeBack(task.worker());
        }
        boolean decisive = settle(task, Outcome.CANCELLED, null);
        if (decisive && interrupt && task.state == Task.LINGERING) {
            task.worker().interrupt();
        }
        return decisive;
    }

    /** The task has given up its slot or place. */
    private void vacate(Task task) {
        if (task instanceof RoutedTask routed) {
            backlog.passTurn(routed);
            if (routed.schedule != null) {
                agenda.runEnded(routed.schedule);
            }
        }
        task.clear();
    }

    /** Lets go, on a user's thread, which then does all the chores itself. */
    void unlock() {
        Chores due = leave(false);
        if (due != null) {
            Chores.runAll(due.errands);
            Chores.runAll(due.notices);
        }
    }

    /** Lets go, on a worker, whose next task must not wait for another task's callbacks. */
    void unlockAsWorker() {
        Chores due = leave(true);
        if (due != null) {
            Chores.runAll(due.errands);
            relayNotices(due);
        }
    }

    /** Lets go, on the shared timer, which must not even call a thread factory. */
    void unlockAsTimer() {
        Chores due = leave(true);
        if (due != null) {
            if (!due.errands.isEmpty()) {
                clock.handOff(() -> Chores.runAll(due.errands));
            }
            relayNotices(due);
        }
    }

    private void relayNotices(Chores due) {
        if (!due.notices.isEmpty()) {
            Chores.relay(due.notices, 0, clock, () -> {
                lock();
                telling--;
                unlockAsWorker();
            });
        }
    }

    private @Nullable Chores leave(boolean byCourier) {
        Worker sleeper;
        Chores due = null;
        try {
            fill();
            waitingRoom.admit();
            crew.hire();
            publish();
            sleeper = crew.appointScout();
            telling += byCourier && chores.pending() ? chores.notices.size() : 0;
            lifecycle.noticeIdle();
            if (chores.pending()) {
                due = chores;
                chores = new Chores();
            }
        } finally {
            boolean both = holdsDoor;
            Verdict whileFull = foundFull;
            holdsDoor = false;
            foundFull = null;
            release();
            if (both) {
                door.unlock(whileFull);
            }
        }
        if (sleeper != null) {
            sleeper.wake();
        }
        return due;
    }

    private void publish() {
        inbox.publish(held());
        int bound = doorBound();
        long until = pace.goodUntil();
        // Under a time limit, a keyed task is also judged by its key's line, which only the floor knows.
        int keyed = tuning.isPaced() ? 0 : Math.min(bound, tuning.capacity() - agenda.size());
        if (bound != publishedBound || keyed != publishedKeyed || until != publishedUntil) {
            publishedKeyed = keyed;
            publishedBound = bound;
            publishedUntil = until;
            door.bound(bound, keyed, until);
        }
    }

    /** Below this many tasks held, a newcomer surely has room and needs no new thread. */
    private int doorBound() {
        if (lifecycle.state() != State.RUNNING || !waitingRoom.isEmpty() || patrol.wouldMissDeadlines()) {
            return 0;
        }
        return crew.isComplete() ? limit + pace.doorPlaces() - agenda.size() : crew.available();
    }
}
