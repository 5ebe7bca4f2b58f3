package dev.governedexecutors.internal.executor;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.openjdk.jcstress.JCStress;
import org.openjdk.jcstress.Options;

/** Runs {@link HandOffs} and {@link CallHandOffs}. jcstress throws if it sees a forbidden outcome. */
class HandOffsTest {
    /** Each state is a whole pool, so strides are short. A worker's thread would inherit an actor's affinity. */
    private static final String COMMON = "-v -r jcstress -af NONE -sc false -f 1 -fsm 1 -strideSize 4 -strideCount 4 ";

    private static final String QUICK = "-iters 1 -time 400 -jvmArgs -XX:TieredStopAtLevel=1";
    private static final String LONG = "-iters 5 -time 2000";

    @Test
    @Timeout(value = 2, unit = HOURS)
    void noHandOffLosesATaskAWakeUpOrAFuture() throws Exception {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "jcstress needs a processor for each of two actors");
        Options options = new Options((COMMON + (Boolean.getBoolean("stress.long") ? LONG : QUICK)).split(" ", -1));
        assertThat(options.parse()).isTrue();
        JCStress races = new JCStress(options);
        assertThat(races.getTests()).hasSize(11);
        races.run();
    }
}
