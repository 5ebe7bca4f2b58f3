package dev.governedexecutors.internal.limiter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.internal.concurrent.FakeTimer;
import dev.governedexecutors.internal.concurrent.Mutex;
import dev.governedexecutors.internal.limiter.Ticket.Delivery;
import dev.governedexecutors.internal.queue.TaskOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** The limiter by itself, with no pool and no thread. It includes races that are too narrow to leave to chance. */
class LimiterTest implements LimiterOwner {
    private static final Duration KEEP_ALIVE = Duration.ofMillis(1);
    private static final Completion SUCCESS = () -> null;

    private final FakeTimer clock = new FakeTimer();
    private final List<SteppedRunner> runners = new ArrayList<>();
    private final Limiter limiter = new Limiter(
            GovernedExecutor.builder("limiter").maxSize(2).keepAlive(KEEP_ALIVE).settings(), this, clock);

    private static class PlainSlot extends Slot {
        @Override
        protected void sendInterrupt() {}
    }

    private static final class SteppedRunner extends Runner {
        private Runnable beforeWaiting = () -> {};
        private int wakeUps;

        SteppedRunner() {
            super(new PlainSlot());
        }

        @Override
        protected void start() {}

        @Override
        protected void wake() {
            wakeUps++;
        }

        @Override
        protected boolean prepareToWait(long now, long until) {
            beforeWaiting.run();
            return false;
        }

        @Override
        protected boolean needsReminder() {
            return false;
        }

        @Override
        protected void remind() {}
    }

    @Override
    public Runner newRunner() {
        runners.add(new SteppedRunner());
        return runners.get(runners.size() - 1);
    }

    @Override
    public boolean needsSamples() {
        return false;
    }

    @Override
    public void sampleDue() {}

    @Override
    public void filledUp() {}

    @Override
    public void terminated() {}

    private Ticket admit(Ticket ticket) {
        assertThat(limiter.admit(ticket, TaskOptions.NONE, (any, options) -> WhenFull.REFUSE))
                .isEqualTo(Admission.Simple.ACCEPTED);
        return ticket;
    }

    private Ticket admit() {
        return admit(new Ticket(TaskOptions.NONE) {});
    }

    private SteppedRunner runnerWithTicket(Ticket ticket) {
        admit(ticket);
        SteppedRunner runner = runners.get(runners.size() - 1);
        assertThat(limiter.next(runner, null, 0)).isSameAs(ticket);
        return runner;
    }

    private SubmissionQueue submissions() throws ReflectiveOperationException {
        var field = Limiter.class.getDeclaredField("submissions");
        field.setAccessible(true);
        return (SubmissionQueue) field.get(limiter);
    }

    @Test
    void aSlotCanBeHeldWithoutARunnerAndCountsLikeAnyOther() {
        List<Slot> slots = List.of(new PlainSlot(), new PlainSlot());
        slots.forEach(slot -> assertThat(limiter.startIn(slot, admit())).isTrue());
        Ticket third = admit();
        List<Integer> held = limiter.inspect(view -> List.of(view.active(), view.queued()));
        assertThat(held).containsExactly(2, 1);

        clock.advance(Duration.ofMillis(5));
        limiter.release(slots.get(0), SUCCESS);

        assertThat(limiter.next(runners.get(0), null, clock.now())).isSameAs(third);
        assertThat(limiter.inspect(LimiterView::tasks).succeeded()).isEqualTo(1);
        assertThat(limiter.inspect(LimiterView::runTime).total()).hasMillis(5);
    }

    @Test
    void aTicketThatComesJustBeforeARunnerRegistersStillWakesIt() {
        SteppedRunner runner = runnerWithTicket(new Ticket(TaskOptions.NONE) {});
        runner.beforeWaiting = this::admit;

        assertThat(limiter.next(runner, SUCCESS, 0)).isNull();

        assertThat(runner.wakeUps).isEqualTo(1);
    }

    @Test
    void aTicketThatComesJustAsItsRunnerGoesToCallbacksGetsAnother() {
        SteppedRunner runner = runnerWithTicket(new Ticket(TaskOptions.NONE) {
            @Override
            protected Delivery tryDeliver(Slot slot) {
                admit();
                return Delivery.CALLBACKS;
            }
        });

        assertThat(limiter.next(runner, SUCCESS, 0)).isNull();

        assertThat(runners).hasSize(2);
    }

    @Test
    void aRunnerCannotRetireWhileAProducerIsAppending() throws Exception {
        SteppedRunner runner = runnerWithTicket(new Ticket(TaskOptions.NONE) {});
        assertThat(limiter.next(runner, SUCCESS, 0)).isNull();
        clock.skip(KEEP_ALIVE);
        Mutex producers = submissions().producersLock();
        Thread retiring = new Thread(() -> limiter.retire(runner, false));

        producers.lock();
        try {
            retiring.start();
            await().until(() -> !retiring.isAlive() || LockSupport.getBlocker(retiring) == producers);
            assertThat(retiring.isAlive()).isTrue();
        } finally {
            producers.unlock();
        }

        retiring.join();
        assertThat(limiter.inspect(LimiterView::runners)).isZero();
    }
}
