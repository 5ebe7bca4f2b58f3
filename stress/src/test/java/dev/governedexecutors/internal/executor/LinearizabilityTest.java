package dev.governedexecutors.internal.executor;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import dev.governedexecutors.internal.concurrent.Spin;
import dev.governedexecutors.internal.concurrent.StackReserve;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.StressOptions;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever concurrent calls on a pool return, the same calls could have returned one at a time. */
@Timeout(value = 2, unit = HOURS)
class LinearizabilityTest {
    private static final boolean LONG = Boolean.getBoolean("stress.long");

    @ParameterizedTest
    @ValueSource(classes = {SteppedPool.class, CalledPool.class})
    void theQueueAndTheCountsAreLinearizableOnRealThreads(Class<?> pool) {
        new StressOptions()
                .iterations(LONG ? 300 : 10)
                .invocationsPerIteration(LONG ? 5_000 : 100)
                .actorsBefore(3)
                .actorsPerThread(3)
                .actorsAfter(2)
                .check(pool);
    }

    @ParameterizedTest
    @ValueSource(classes = {SteppedPool.class, CalledPool.class})
    void theQueueAndTheCountsAreLinearizableUnderChosenInterleavings(Class<?> pool) {
        new ModelCheckingOptions()
                .iterations(LONG ? 25 : 4)
                .invocationsPerIteration(LONG ? 600 : 25)
                .actorsBefore(2)
                .actorsPerThread(2)
                .actorsAfter(2)
                // Long loops and recursion, with no race in them, that would use up the interleavings.
                .addGuarantee(forClasses(
                                Spin.class.getName(),
                                StackReserve.class.getName(),
                                "dev.governedexecutors.internal.limiter.Histogram",
                                "dev.governedexecutors.PoolSettings")
                        .allMethods()
                        .ignore())
                // Lincheck saves and restores all that static fields reach, and the JDK's pool here reaches every
                // thread.
                .addGuarantee(
                        forClasses(TracingAgent.class.getName()).allMethods().ignore())
                .check(pool);
    }
}
