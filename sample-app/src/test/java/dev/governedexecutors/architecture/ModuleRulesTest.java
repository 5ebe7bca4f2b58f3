package dev.governedexecutors.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules between modules. They live here because this module sees all the others. */
class ModuleRulesTest {
    private static final String CORE = "dev.governedexecutors";
    private static final String ENGINE = CORE + ".internal..";
    private static final String AUTOCONFIGURE = CORE + ".autoconfigure";
    private static final String INTERNAL = AUTOCONFIGURE + ".internal";
    private static final String SAMPLE = CORE + ".sample..";

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(CORE);

    @Test
    void dependenciesPointOneWayAndOnlyCoreReachesTheEngine() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("sample")
                .definedBy(SAMPLE)
                .layer("autoconfigure")
                .definedBy(AUTOCONFIGURE + "..")
                .layer("core")
                .definedBy(CORE, CORE + ".spi")
                .layer("engine")
                .definedBy(ENGINE)
                .whereLayer("sample")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("autoconfigure")
                .mayOnlyBeAccessedByLayers("sample")
                .whereLayer("engine")
                .mayOnlyBeAccessedByLayers("core")
                .check(CLASSES);
    }

    @Test
    void theAutoConfigurationsPackagesDependOneWay() {
        slices().matching(INTERNAL + ".(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @ParameterizedTest(name = "{1} only in {0}")
    @CsvSource({
        "metrics, io.micrometer.core..",
        "actuator page requests, org.springframework.boot.actuate..",
        "health, org.springframework.boot.health..",
        "refresh, org.springframework.cloud..",
        "grpc, io.grpc..",
        "grpc, org.springframework.grpc..",
        "context, io.micrometer.context..",
        "context, ch.qos.logback..",
        "context, org.apache.logging..",
        "context, com.alibaba..",
        "context requests, org.springframework.security..",
        "web page actuator requests observed, org.springframework.web..",
        "web page actuator requests, org.springframework.http..",
        "web actuator requests observed, jakarta.servlet..",
        "observed, org.apache.catalina..",
        "observed, org.eclipse.jetty..",
        "observed connections, com.zaxxer..",
        "transaction async pools, org.springframework.transaction..",
        "web actuator transaction pools reactive governed requests, reactor..",
    })
    void anOptionalLibraryIsUsedOnlyInItsOwnSubpackages(String subpackages, String library) {
        String[] homes = Stream.of(subpackages.split(" "))
                .flatMap(name -> Stream.of(AUTOCONFIGURE + "." + name + "..", INTERNAL + "." + name + ".."))
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideOutsideOfPackages(homes)
                .and()
                .resideOutsideOfPackage(SAMPLE)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(CLASSES);
    }

    @Test
    void nothingDependsOnAPackageThatNeedsAnOptionalLibrary() {
        String[] optional = Stream.of(
                        "metrics", "actuator", "page", "health", "refresh", "context", "grpc", "web", "requests")
                .map(name -> INTERNAL + "." + name + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideOutsideOfPackages(optional)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(optional)
                .check(CLASSES);
    }

    @Test
    void nothingDependsOnAJsonLibrary() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.fasterxml.jackson..", "tools.jackson..")
                .check(CLASSES);
    }
}
