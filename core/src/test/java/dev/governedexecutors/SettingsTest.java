package dev.governedexecutors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.governedexecutors.InvalidSettingsException.Fault;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

class SettingsTest extends PoolTestBase {

    static List<Setting> faultsOf(PoolBuilder builder) {
        InvalidSettingsException thrown = catchThrowableOfType(InvalidSettingsException.class, builder::build);
        assertThat(thrown).isNotNull();
        return thrown.faults().stream().map(Fault::setting).toList();
    }

    @Test
    void maxSizeDefaultsToCoreSizeOrEight() {
        assertThat(builder().settings().maxSize()).isEqualTo(8);
        assertThat(builder().coreSize(200).settings().maxSize()).isEqualTo(200);
    }

    @Test
    void eachLimitHoldsWhenReachedAndIsRefusedWhenPassed() {
        assertThat(sized(10_000, 10_000_000).settings().queueCapacity()).isEqualTo(10_000_000);
        assertThat(faultsOf(sized(10_001, 10_000_001))).containsExactly(Setting.MAX_SIZE, Setting.QUEUE_CAPACITY);
        assertThat(faultsOf(sized(0, -1))).containsExactly(Setting.MAX_SIZE, Setting.QUEUE_CAPACITY);
    }

    @Test
    void everyFaultIsInOneMessageWithItsFix() {
        assertThatThrownBy(sized(4, 1).coreSize(8).keepAlive(Duration.ofSeconds(-1))::build)
                .hasMessage("""
                        Pool 'test' has wrong settings:
                          keep-alive is -1s, which is out of range. Use a time from 0s to 365d.
                          core-size is 8, above max-size 4. Lower core-size or raise max-size.""");
    }

    @Test
    void aSettingThatCouldNotBeHonouredIsAFault() {
        assertThat(faultsOf(builder().prestart(true))).containsExactly(Setting.PRESTART);
        assertThat(faultsOf(builder().blockTimeout(Duration.ofSeconds(1)))).containsExactly(Setting.BLOCK_TIMEOUT);
        assertThat(faultsOf(sized(1, 0).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST)))
                .containsExactly(Setting.REJECTION_POLICY);
        assertThat(faultsOf(builder().daemon(true).threadFactory(Thread::new))).containsExactly(Setting.DAEMON);
    }

    @Test
    void aFallbackAppliesOnlyWhereItSuitsAndIsNotSet() {
        PoolSettings settings = builder()
                .coreSize(16)
                .queueCapacity(5)
                .fallback(Setting.QUEUE_CAPACITY, 50)
                .fallback(Setting.MAX_SIZE, 4)
                .fallback(Setting.BLOCK_TIMEOUT, Duration.ofSeconds(1))
                .fallback(Setting.KEEP_ALIVE, Duration.ofSeconds(30))
                .settings();
        assertThat(settings.queueCapacity()).isEqualTo(5);
        assertThat(settings.maxSize()).isEqualTo(16);
        assertThat(settings.isSet(Setting.BLOCK_TIMEOUT)).isFalse();
        assertThat(settings.text(Setting.KEEP_ALIVE)).isEqualTo("30s");
    }

    @Test
    void aFallbackOutOfRangeIsAFault() {
        assertThat(faultsOf(builder().fallback(Setting.MAX_SIZE, 0))).containsExactly(Setting.MAX_SIZE);
    }

    @Test
    void namesCannotForgeALogLine() {
        assertThatThrownBy(GovernedExecutor.builder("a\nb")::build).hasMessageContaining("control characters");
        assertThat(faultsOf(builder().threadNamePrefix("a\nb"))).containsExactly(Setting.THREAD_NAME_PREFIX);
    }

    @Test
    void sizingDerivesMaxSizeFromTheCpus() {
        Duration wait = Duration.ofMillis(160);
        Duration compute = Duration.ofMillis(40);
        assertThat(PoolSettings.threadsFor(8, wait, compute)).isEqualTo(40);
        assertThat(builder()
                        .sizing(wait, compute)
                        .fallback(Setting.MAX_SIZE, 1)
                        .settings()
                        .maxSize())
                .isEqualTo(5 * Runtime.getRuntime().availableProcessors());
        assertThat(faultsOf(builder().sizing(wait, compute).maxSize(3))).containsExactly(Setting.SIZING_WAIT_TIME);
        assertThat(faultsOf(builder().sizing(wait, Duration.ZERO))).containsExactly(Setting.SIZING_COMPUTE_TIME);
        assertThat(faultsOf(builder().sizing(Duration.ofHours(1), compute))).containsExactly(Setting.SIZING_WAIT_TIME);
        assertThat(faultsOf(builder().set(Setting.SIZING_COMPUTE_TIME, compute)))
                .containsExactly(Setting.SIZING_COMPUTE_TIME);
    }

    @Test
    void timeLimitsThatCouldNotBeHonouredAreFaults() {
        Duration second = Duration.ofSeconds(1);
        assertThat(faultsOf(builder().adaptive(true))).containsExactly(Setting.ADAPTIVE);
        assertThat(faultsOf(builder().maxWait(second).growth(Growth.QUEUE_FIRST)))
                .containsExactly(Setting.MAX_WAIT);
        assertThat(faultsOf(builder().runTimeout(second).rejectionPolicy(RejectionPolicy.CALLER_RUNS)))
                .containsExactly(Setting.RUN_TIMEOUT);
        assertThat(faultsOf(builder().deadline(Duration.ZERO))).containsExactly(Setting.DEADLINE);
    }

    @Test
    @EnabledForJreRange(max = JRE.JAVA_20)
    void virtualIsRefusedWhereTheJvmHasNoVirtualThreads() {
        assertThatThrownBy(builder().kind(PoolKind.VIRTUAL)::build)
                .hasMessageContaining("kind is virtual, which needs Java 21");
    }

    @Test
    void eachKindHasItsOwnDefaultsAndRefusesWhatItCannotHonour() {
        Duration second = Duration.ofSeconds(1);
        assertThat(builder().kind(PoolKind.FORK_JOIN).settings().maxSize())
                .isEqualTo(Runtime.getRuntime().availableProcessors());
        assertThat(builder()
                        .kind(PoolKind.SCHEDULED)
                        .fallback(Setting.MAX_WAIT, second)
                        .settings()
                        .queueCapacity())
                .isEqualTo(10_000);
        assertThat(faultsOf(builder().kind(PoolKind.FORK_JOIN).coreSize(1).runTimeout(second)))
                .containsExactly(Setting.CORE_SIZE, Setting.RUN_TIMEOUT);
        assertThat(faultsOf(builder().kind(PoolKind.SCHEDULED).deadline(second).rejectionPolicy(RejectionPolicy.BLOCK)))
                .containsExactly(Setting.DEADLINE, Setting.REJECTION_POLICY);
        assertThat(faultsOf(builder().tenantShare(25))).containsExactly(Setting.TENANT_SHARE);
    }
}
