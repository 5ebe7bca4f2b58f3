package dev.governedexecutors.autoconfigure.internal.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.autoconfigure.internal.settings.SettingOrigins;
import dev.governedexecutors.spi.HostedPool;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class PoolReportTest {
    @Test
    void aScheduledPoolShowsItsPendingSchedules() {
        try (GovernedExecutor pool =
                GovernedExecutor.builder("jobs").kind(PoolKind.SCHEDULED).build()) {
            var pending = ((GovernedScheduler) pool).schedule(() -> {}, 1, TimeUnit.DAYS);
            assertThat(PoolReport.detail((HostedPool) pool, new SettingOrigins(), true))
                    .containsEntry("kind", "scheduled")
                    .containsEntry("scheduled", 1)
                    .containsEntry("queued", 0);

            pending.cancel(false);
            assertThat(PoolReport.detail((HostedPool) pool, new SettingOrigins(), true))
                    .containsEntry("scheduled", 0)
                    .doesNotContainKey("steals");
        }
    }

    @Test
    void aForkJoinPoolShowsItsSteals() {
        try (GovernedExecutor pool =
                GovernedExecutor.builder("sums").kind(PoolKind.FORK_JOIN).build()) {
            assertThat(PoolReport.detail((HostedPool) pool, new SettingOrigins(), true))
                    .containsEntry("kind", "fork-join")
                    .containsEntry("steals", 0L)
                    .doesNotContainKey("scheduled");
        }
    }
}
