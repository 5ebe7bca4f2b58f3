package dev.governedexecutors.internal.executor;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.Growth;
import dev.governedexecutors.Hold;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.Refusal;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.internal.executor.ReferencePool.Job;
import dev.governedexecutors.internal.executor.ReferencePool.Way;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Seeded random operations on a real pool and on {@link ReferencePool}, which must agree after each: on every count, on
 * which tasks are running, and on which futures are done. The kinds that take calls get a mix of tasks, calls and asynchronous calls. {@code -Dmodel.seeds} makes it longer.
 */
class ModelTest extends OnAFakeClock {
    private static final int STEPS = 120;

    @ParameterizedTest
    @EnumSource
    void thePoolDoesWhatTheReferenceDoes(PoolKind kind) throws Exception {
        assumeTrue(kind != PoolKind.VIRTUAL || Runtime.version().feature() >= 21);
        for (int seed = 0; seed < Integer.getInteger("model.seeds", 15); seed++) {
            new Run(kind, seed).play();
        }
    }

    /** A job as the real pool gets it. */
    private final class Body implements Runnable {
        final Hold hold = hold();
        final Thread submitter = Thread.currentThread();
        volatile boolean throwing;
        volatile Future<?> future;
        Background blockedSubmitter;
        Background caller;
        final CompletableFuture<Object> stage = new CompletableFuture<>();
        final AtomicInteger asyncStarts = new AtomicInteger();

        CompletableFuture<Object> startAsync() {
            asyncStarts.incrementAndGet();
            return stage;
        }

        int starts() {
            return hold.entered() + asyncStarts.get();
        }

        void release() {
            hold.release();
            boolean unused = throwing ? stage.completeExceptionally(new IllegalStateException()) : stage.complete(null);
        }

        @Override
        public void run() {
            if (!Thread.currentThread().equals(submitter)) {
                hold.run();
            }
            if (throwing) {
                throw new IllegalStateException();
            }
        }
    }

    private final class Run {
        private final ReferencePool model = new ReferencePool();
        private final Map<Job, Body> bodies = new LinkedHashMap<>();
        private final Set<Integer> moments = new HashSet<>();
        private final List<String> story = new ArrayList<>();
        private final Random random;
        private final PoolKind kind;
        private final GovernedExecutor pool;

        Run(PoolKind kind, int seed) {
            this.kind = kind;
            random = new Random(seed * 0x9E3779B97F4A7C15L);
            model.policy = kind == PoolKind.SCHEDULED
                    ? RejectionPolicy.ABORT
                    : List.of(RejectionPolicy.values()).get(seed % 5);
            model.maxSize = 1 + random.nextInt(4);
            model.capacity = places();
            model.queueFirst = kind == PoolKind.PLATFORM && seed % 3 == 2;
            model.limit = model.queueFirst ? 1 : model.maxSize;
            model.share = random.nextBoolean() ? 0.5 : 1;
            PoolBuilder builder = sized(model.maxSize, model.capacity)
                    .kind(kind)
                    .growth(model.queueFirst ? Growth.QUEUE_FIRST : Growth.THREADS_FIRST)
                    .rejectionPolicy(model.policy)
                    .tenantShare(model.share);
            if (model.policy == RejectionPolicy.BLOCK) {
                builder.blockTimeout(PoolSettings.NONE);
            }
            if (kind != PoolKind.FORK_JOIN && model.policy != RejectionPolicy.CALLER_RUNS && random.nextBoolean()) {
                model.runTimeout = 3;
                builder.runTimeout(ofMillis(3).plusNanos(500_000));
            }
            pool = start(builder);
            story.add("seed " + seed + ": " + pool.settings());
        }

        private int places() {
            boolean needsOne = kind == PoolKind.SCHEDULED || model.policy == RejectionPolicy.DISCARD_OLDEST;
            return (needsOne ? 1 : 0) + random.nextInt(8);
        }

        void play() throws Exception {
            for (int step = 0; step < STEPS; step++) {
                int choice = random.nextInt(20);
                if (choice < 8) {
                    // Several at once, so that some are still in the submission queue when the next comes.
                    for (int i = random.nextInt(3); i >= 0; i--) {
                        submit();
                    }
                } else if (choice < 14) {
                    finish();
                } else if (choice < 16) {
                    cancel();
                } else if (choice < 19) {
                    story.add("tick");
                    model.tick();
                    clock.advance(ofMillis(1));
                } else {
                    resize();
                }
                agree();
            }
            pool.shutdownNow();
            bodies.values().forEach(Body::release);
            assertThat(pool.awaitTermination(30, TimeUnit.SECONDS)).isTrue();
            assertThat(bodies.values()).allMatch(body -> body.future == null || body.future.isDone());
            for (Body body : bodies.values()) {
                if (body.caller != null) {
                    body.caller.thread().join();
                }
            }
        }

        /** A time in the near future that no other deadline or schedule has, so that their order is plain. */
        private int freeMoment() {
            int moment = model.now + 1 + random.nextInt(4);
            while (!moments.add(moment)) {
                moment++;
            }
            return moment;
        }

        private void submit() {
            Job job = new Job();
            Body body = new Body();
            bodies.put(job, body);
            if (kind == PoolKind.SCHEDULED && random.nextInt(3) == 0) {
                job.scheduled = true;
                job.dueAt = freeMoment();
                story.add("schedule for " + job.dueAt);
                model.schedule(job);
                attempt(() -> body.future =
                        ((GovernedScheduler) pool).schedule(body, job.dueAt - model.now, TimeUnit.MILLISECONDS));
                return;
            }
            PoolView view = randomView(job);
            boolean takesCalls = kind == PoolKind.PLATFORM || kind == PoolKind.VIRTUAL;
            int way = random.nextInt(takesCalls && !job.longLived ? 8 : 4);
            job.way = way < 4 ? Way.TASK : way < 6 ? Way.CALL : Way.ASYNC_CALL;
            story.add("submit " + way + ": key " + job.key + ", lane " + job.lane() + ", long " + job.longLived);
            boolean queues = !model.canStart(job);
            Runnable submission = switch (way) {
                case 0 -> () -> view.tryExecute(body);
                case 1 -> () -> view.execute(body);
                case 2, 3 -> () -> body.future = view.submit(body);
                case 4, 5 -> () -> call(view, body);
                default -> () -> body.future = view.callAsync(body::startAsync);
            };
            if (job.expiresAt != ReferencePool.NONE && queues) {
                // Whether it would start in time is a prediction, which the reference does not make.
                long before = pool.snapshot().tasks().rejected(Refusal.Reason.DEADLINE);
                attempt(submission);
                if (pool.snapshot().tasks().rejected(Refusal.Reason.DEADLINE) > before) {
                    model.end(job, "rejected deadline");
                } else {
                    model.submit(job, way != 0);
                }
                return;
            }
            model.submit(job, way != 0);
            if (model.blocked.contains(job) && job.way == Way.TASK) {
                body.blockedSubmitter = background(() -> attempt(submission));
                Thread thread = body.blockedSubmitter.thread();
                await(() -> isBlocked(thread));
            } else {
                attempt(submission);
            }
        }

        private static boolean isBlocked(Thread thread) {
            return LockSupport.getBlocker(thread) != null
                    && Stream.of(thread.getStackTrace())
                            .anyMatch(frame -> frame.getClassName().endsWith("Admission$Blocked"));
        }

        /** Returns once the pool has judged the call. */
        private void call(PoolView view, Body body) {
            long before = pool.snapshot().tasks().submitted();
            body.caller = background(() -> view.run(body::run));
            await(() -> pool.snapshot().tasks().submitted() > before || isBlocked(body.caller.thread()));
        }

        private PoolView randomView(Job job) {
            PoolView view = pool;
            if (random.nextInt(3) == 0) {
                job.key = random.nextInt(3);
                view = view.withKey(job.key);
            }
            if (random.nextInt(4) == 0) {
                job.priority = random.nextInt(3) - 1;
                view = view.withPriority(job.priority);
            }
            if (random.nextInt(3) == 0) {
                job.tenant = "t" + random.nextInt(2);
                view = view.withTenant(job.tenant);
            }
            if (random.nextInt(20) == 0) {
                job.longLived = true;
                view = view.longLived();
            } else if (random.nextInt(5) == 0 && model.policy != RejectionPolicy.BLOCK && !model.queueFirst) {
                job.expiresAt = freeMoment();
                view = view.withDeadline(ofMillis(job.expiresAt - model.now));
            }
            return view;
        }

        /** The counts tell whether it was rightly refused. */
        private void attempt(Runnable submission) {
            try {
                submission.run();
            } catch (RejectedExecutionException refused) {
                assertThat(refused).isInstanceOf(Refusal.class);
            }
        }

        private void finish() {
            if (!model.active.isEmpty()) {
                int index = random.nextInt(model.active.size());
                Job job = model.active.get(index);
                Body body = bodies.get(job);
                story.add("finish " + index);
                body.throwing = random.nextInt(4) == 0;
                model.finish(job, body.throwing);
                body.release();
            }
        }

        private void cancel() {
            List<Job> open = bodies.keySet().stream()
                    .filter(job -> job.outcome == null
                            && (bodies.get(job).future != null || (job.way == Way.CALL && model.queue.contains(job))))
                    .toList();
            if (!open.isEmpty()) {
                Job job = open.get(random.nextInt(open.size()));
                story.add("cancel queued " + model.queue.indexOf(job) + " active " + model.active.indexOf(job));
                model.cancel(job);
                if (job.way == Way.CALL) {
                    bodies.get(job).caller.thread().interrupt();
                } else if (bodies.get(job).future instanceof CompletableFuture<?> future && random.nextBoolean()) {
                    assertThat(future.complete(null)).isTrue();
                } else {
                    assertThat(bodies.get(job).future.cancel(random.nextBoolean()))
                            .isTrue();
                }
            }
        }

        /** Under queue-first the limit falls as threads end, at moments that the reference cannot know. */
        private void resize() {
            int slots = kind == PoolKind.FORK_JOIN || model.queueFirst ? model.maxSize : 1 + random.nextInt(4);
            int places = places();
            story.add("resize " + slots + "/" + places);
            model.resize(slots, places);
            pool.reconfigure(settings -> settings.maxSize(slots).queueCapacity(places));
        }

        private void agree() {
            await(() -> actual().equals(expected()));
            addsUp(pool);
        }

        @SuppressWarnings("ThreadPriorityCheck")
        private void await(BooleanSupplier condition) {
            long end = System.nanoTime() + PATIENCE.toNanos() / 3;
            while (!condition.getAsBoolean()) {
                if (System.nanoTime() > end) {
                    assertThat(actual()).as("%s", story).isEqualTo(expected());
                    throw new AssertionError("No submitter blocked: " + story);
                }
                Thread.yield();
            }
        }

        private List<Object> expected() {
            List<String> tasks = new ArrayList<>();
            bodies.forEach((job, body) -> {
                boolean ran = model.active.contains(job) || (job.outcome != null && body.starts() > 0);
                tasks.add(describe(
                        ran ? 1 : 0,
                        body.future != null && job.outcome != null,
                        model.blocked.contains(job) && job.way == Way.TASK));
            });
            return List.of(model.active.size(), model.queue.size(), model.outcomes, tasks);
        }

        private List<Object> actual() {
            PoolSnapshot now = pool.snapshot();
            PoolSnapshot.Tasks tasks = now.tasks();
            Map<String, Long> outcomes = new TreeMap<>(Map.of(
                    "succeeded", tasks.succeeded(),
                    "failed", tasks.failed(),
                    "timedOut", tasks.timedOut(),
                    "cancelled", tasks.cancelled(),
                    "callerRan", tasks.callerRan()));
            tasks.rejections().forEach((reason, count) -> outcomes.put("rejected " + reason, count));
            tasks.drops().forEach((reason, count) -> outcomes.put("dropped " + reason, count));
            outcomes.values().removeIf(count -> count == 0);
            List<String> each = bodies.values().stream()
                    .map(body -> describe(
                            body.starts(),
                            body.future != null && body.future.isDone(),
                            body.blockedSubmitter != null
                                    && !body.blockedSubmitter.done().isDone()))
                    .toList();
            return List.of(now.active(), now.queued(), outcomes, each);
        }

        private String describe(int starts, boolean done, boolean blocked) {
            return starts + (done ? "d" : "") + (blocked ? "b" : "");
        }
    }
}
