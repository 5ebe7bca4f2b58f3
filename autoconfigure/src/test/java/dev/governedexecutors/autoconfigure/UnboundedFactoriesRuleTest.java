package dev.governedexecutors.autoconfigure;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import dev.governedexecutors.GovernedExecutor;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Runs the rule in docs/migrating.md. */
class UnboundedFactoriesRuleTest {
    static final ArchRule NO_UNBOUNDED_EXECUTORS = noClasses()
            .should()
            .accessTargetWhere(describe(
                    "a factory method of Executors is used",
                    access -> access.getTargetOwner().isEquivalentTo(Executors.class)
                            && access.getName().startsWith("new")))
            .because("each of them has an unbounded queue or unbounded threads");

    static class Unbounded {
        List<Object> make() {
            Supplier<ExecutorService> reference = Executors::newCachedThreadPool;
            return List.of(
                    reference,
                    Executors.newFixedThreadPool(1),
                    Executors.newSingleThreadExecutor(),
                    Executors.newScheduledThreadPool(1),
                    Executors.newWorkStealingPool());
        }
    }

    static class Bounded {
        ExecutorService make() {
            return GovernedExecutor.builder("bounded")
                    .threadFactory(Executors.defaultThreadFactory())
                    .build();
        }
    }

    private static List<String> violations(Class<?> type) {
        return NO_UNBOUNDED_EXECUTORS
                .evaluate(new ClassFileImporter().importClasses(type))
                .getFailureReport()
                .getDetails();
    }

    @Test
    void theRuleCatchesCallsAndReferencesToTheFactoriesAndNothingElse() {
        assertThat(violations(Unbounded.class)).hasSize(5);
        assertThat(violations(Bounded.class)).isEmpty();
    }
}
