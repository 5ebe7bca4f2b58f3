package dev.governedexecutors.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import org.junit.jupiter.api.Test;

class SizingGuideTest {

    @Test
    void theFormulaGivesTheReportPoolFiveThreadsForEachCpu() {
        ExampleApplication.with("sized.yml")
                .run(context -> assertThat(context.getBean("reports", GovernedExecutor.class)
                                .settings()
                                .maxSize())
                        .isEqualTo(5 * Runtime.getRuntime().availableProcessors()));
    }
}
