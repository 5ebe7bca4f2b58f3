package dev.governedexecutors;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.governedexecutors");

    @Test
    void coreNeedsOnlyTheJdkAndSlf4j() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.governedexecutors..",
                        "java..",
                        "com.sun.management",
                        "org.slf4j",
                        "org.jspecify.annotations")
                .check(CORE);
    }

    @Test
    void theEngineHasOneWayIn() {
        classes()
                .that()
                .resideInAPackage("..engine")
                .and()
                .areTopLevelClasses()
                .and()
                .arePublic()
                .should()
                .haveSimpleName("Pool")
                .check(CORE);
    }
}
