package dev.governedexecutors.internal.executor;

import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.internal.concurrent.NamedThreadFactory;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.concurrent.Timer;
import dev.governedexecutors.internal.diagnosis.Findings;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.LimiterOwner;
import dev.governedexecutors.spi.PoolHost;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Puts one pool's parts together around its limiter, and answers that limiter's requests. */
final class Engine implements LimiterOwner {
    private final CompletableFuture<@Nullable Void> termination = new CompletableFuture<>();
    private final Timer timer;
    private final Limiter limiter;
    private final FailureLog failures;
    private final TaskInvoker invoker;
    private final ThreadSource threads;
    private final PoolContext context;
    private final Sampler sampler;

    /** @param given where the workers run, in place of the threads that the settings describe */
    Engine(PoolSettings settings, @Nullable ThreadSource given, PoolHost host, Timer timer) {
        ClassLoader classLoader = host.classLoader();
        this.timer = timer;
        this.limiter = new Limiter(settings, this, timer);
        this.failures =
                new FailureLog(settings.name(), timer, limiter.background().callbacks());
        this.invoker = new TaskInvoker(
                failures, new ContextPropagator(classLoader, host.context()), host, settings.propagateContext());
        this.context = new PoolContext(limiter, new Findings(settings.name()), host::exceptionFor, invoker::capture);
        if (given != null) {
            this.threads = given;
        } else if (settings.kind() == PoolKind.VIRTUAL) {
            this.threads = ThreadSource.of(ThreadSource.virtualThreads(settings.threadNamePrefix()));
        } else {
            NamedThreadFactory names =
                    new NamedThreadFactory(settings.threadNamePrefix(), settings.daemon(), classLoader);
            this.threads = settings.kind() == PoolKind.FORK_JOIN
                    ? new ForkJoinThreads(limiter, names, invoker, timer)
                    : ThreadSource.of(names);
        }
        this.sampler = new Sampler(context, threads, host, timer.now());
    }

    Submitter.Parts partsForViews(PoolHost host) {
        RejectionHandler rejections =
                new RejectionHandler(context, invoker, threads, timer, host::onEventLoop, host::inTransaction);
        return new Submitter.Parts(
                context,
                host,
                invoker,
                threads,
                rejections,
                new Calls(context, host, invoker, rejections),
                rejections::choose,
                limiter.settings().tenantMdcKey(),
                host.runsInline());
    }

    Limiter limiter() {
        return limiter;
    }

    Sampler sampler() {
        return sampler;
    }

    Ticker ticker() {
        return timer;
    }

    PoolContext context() {
        return context;
    }

    TaskInvoker invoker() {
        return invoker;
    }

    ThreadSource threads() {
        return threads;
    }

    FailureLog failures() {
        return failures;
    }

    CompletionStage<Void> termination() {
        return termination.minimalCompletionStage();
    }

    @Override
    public Worker newRunner() {
        ThreadSlot slot = new ThreadSlot(limiter, limiter.settings().kind() != PoolKind.FORK_JOIN);
        return new Worker(limiter, slot, invoker, threads, timer);
    }

    @Override
    public boolean needsSamples() {
        return sampler.needsSamples();
    }

    @Override
    public void sampleDue() {
        sampler.sampleSoon();
    }

    @Override
    public void filledUp() {
        sampler.describeSaturationSoon();
    }

    @Override
    public void terminated() {
        threads.shutdown();
        termination.complete(null);
    }
}
