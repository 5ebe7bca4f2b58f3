package dev.governedexecutors;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleDescriptor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final String ROOT = "dev.governedexecutors";
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    private static String[] internal(String names) {
        return Stream.of(names.split(" "))
                .map(name -> ROOT + ".internal." + name)
                .toArray(String[]::new);
    }

    @Test
    void coreNeedsOnlyTheJdkAndSlf4j() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        ROOT + "..",
                        "java..",
                        "org.slf4j",
                        "org.jspecify.annotations",
                        "com.google.errorprone.annotations..")
                .check(CORE);
    }

    @Test
    void theInternalPackagesHaveNoCycle() {
        slices().matching(ROOT + ".internal.(*)").should().beFreeOfCycles().check(CORE);
    }

    @ParameterizedTest(name = "{0} -> {1}")
    @CsvSource({
        "limiter, queue overload diagnosis settings concurrent collections logging",
        "queue, concurrent collections",
        "overload, concurrent",
        "diagnosis, concurrent logging",
        "settings, concurrent",
        "concurrent, collections logging",
        "collections, collections",
        "logging, logging"
    })
    void aPackageUsesOnlyThoseBelowIt(String name, String allowed) {
        classes()
                .that()
                .resideInAnyPackage(internal(name))
                .should()
                .onlyDependOnClassesThat(resideInAPackage(ROOT + ".internal..")
                        .negate()
                        .or(describe(
                                "are allowed",
                                used -> List.of(internal(name + " " + allowed)).contains(used.getPackageName()))))
                .check(CORE);
    }

    @Test
    void theApiReachesTheEngineOnlyToBuildAPoolOrToMarkATask() {
        noClasses()
                .that()
                .resideInAPackage(ROOT)
                .should()
                .dependOnClassesThat(resideInAPackage(ROOT + ".internal..")
                        .and(simpleName("Pools")
                                .or(simpleName("CurrentTask"))
                                .or(simpleName("TimeLimitedSubmission"))
                                .negate()))
                .check(CORE);
    }

    @Test
    void theHooksReachOnlyThePoolsAndTheDiagnosis() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + ".spi")
                .should()
                .dependOnClassesThat(resideInAPackage(ROOT + ".internal..")
                        .and(resideInAPackage(ROOT + ".internal.diagnosis")
                                .or(simpleName("Pools"))
                                .negate()))
                .check(CORE);
    }

    @Test
    void theLimiterKnowsNoThreads() {
        noClasses()
                .that()
                .resideInAnyPackage(internal("limiter queue overload"))
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, ThreadLocal.class, ThreadFactory.class, LockSupport.class, Executor.class)
                .check(CORE);
    }

    @Test
    void everyMutableFieldIsPrivate() {
        fields().that()
                .areNotFinal()
                .and()
                .doNotHaveModifier(JavaModifier.SYNTHETIC)
                .should()
                .bePrivate()
                .check(CORE);
    }

    @Test
    void theModuleExportsOnlyTheApi() throws IOException {
        try (InputStream descriptor = Files.newInputStream(Path.of("target/classes/module-info.class"))) {
            assertThat(ModuleDescriptor.read(descriptor).exports())
                    .extracting(ModuleDescriptor.Exports::source)
                    .containsExactlyInAnyOrder(ROOT, ROOT + ".spi");
        }
    }
}
