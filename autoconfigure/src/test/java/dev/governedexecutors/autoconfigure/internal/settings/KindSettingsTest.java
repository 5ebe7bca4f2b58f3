package dev.governedexecutors.autoconfigure.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.Setting;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KindSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            25%    | 25%
            25 %   | 25%
            "25%"  | 25%
            0.25   | 25%
            .25    | 25%
            12.5%  | 12.5%
            1.0    | 100%
            none   | 100%
            """)
    void aShareIsAPercentageOrAFraction(String typed, String meant) {
        Written written = Written.yaml("executors:\n  defaults.tenant-share: 50%\n  pools.a.tenant-share: " + typed);

        assertThat(written.settings("a").text(Setting.TENANT_SHARE)).isEqualTo(meant);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pools: { a: { tenant-share: 25 } }                      | Write 25% for
            pools: { a: { tenant-share: 1 } }                       | Write 1% for
            pools: { a: { tenant-share: NaN } }                     | which is not a share
            pools: { a: { tenant-share: 150% } }                    | a.tenant-share (application.yml:1)
            pools: { a: { tenant-share: 0 } }                       | a.tenant-share (application.yml:1)
            pools: { a: { kind: scheduled, deadline-header: X } }   | a scheduled pool has no deadlines
            pools: { a: { kind: fork-join, limited-by: db } }       | twice max-size threads
            default-scheduler: a, pools: { a: { max-size: 1 } }     | Set executors.pools.a.kind to scheduled
            default-scheduler: a, pools: { a: { kind: sheduled } }  | which is not one of its values
            default-scheduler: jbos, pools: { jobs: }               | Did you mean jobs?
            default-pool: a, pools: { a: { kind: scheduled } }      | set executors.default-scheduler
            """)
    void aWrongSettingIsOneFaultThatSaysWhatToWrite(String yaml, String said) {
        assertThat(Written.yaml("executors: { " + yaml + " }").faults())
                .singleElement()
                .asString()
                .contains(said);
    }

    @Test
    void noneTurnsADefaultMdcKeyOff() {
        Written written = Written.yaml(
                "executors: { defaults.tenant-mdc-key: org, pools: { a: { tenant-mdc-key: none }, b: { max-size: 1 } } }");

        assertThat(written.settings("a").tenantMdcKey()).isEmpty();
        assertThat(written.settings("b").tenantMdcKey()).isEqualTo("org");
    }

    @Test
    void aDefaultPassesOverAKindThatCannotHonourIt() {
        var pools = Written.yaml("""
                executors:
                  defaults: { deadline-header: X-Deadline, limited-by: db }
                  pools: { jobs: { kind: scheduled }, sums: { kind: fork-join } }
                """).pools();

        assertThat(pools.get("jobs").deadlineHeader()).isNull();
        assertThat(pools.get("jobs").limitedBy()).isEqualTo("db");
        assertThat(pools.get("sums").deadlineHeader()).isEqualTo("X-Deadline");
        assertThat(pools.get("sums").limitedBy()).isNull();
    }
}
