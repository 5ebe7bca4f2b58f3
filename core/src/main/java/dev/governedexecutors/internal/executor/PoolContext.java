package dev.governedexecutors.internal.executor;

import dev.governedexecutors.Refusal;
import dev.governedexecutors.internal.diagnosis.Findings;
import dev.governedexecutors.internal.limiter.Limiter;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;

/**
 * What a future needs of its pool.
 *
 * @param exceptions makes the host's exception for a refusal; it is user code
 */
record PoolContext(
        Limiter limiter,
        Findings findings,
        Function<Refusal, RejectedExecutionException> exceptions,
        ContextFuture.Source contexts) {
    RejectedExecutionException exceptionFor(Refusal refusal) {
        return exceptions.apply(refusal);
    }
}
