package dev.governedexecutors.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Keeps the manual true. To cover a page, write each of its examples in a test (or in the sample service, which tests
 * run), and copy those lines to the page.
 */
class DocPagesTest {
    private static final Path ROOT = Path.of("..");

    private static Excerpts tested;

    @BeforeAll
    static void readTestedSources() throws IOException {
        tested = new Excerpts(Stream.of("core/src/test", "autoconfigure/src/test", "integration/src", "sample-app/src")
                .map(ROOT::resolve)
                .filter(Files::exists)
                .toList());
    }

    /** The auto-configuration's own tests read these blocks from their pages, and run them. */
    private static final Set<String> RUN_FROM_THE_PAGE =
            Set.of("settings.md yaml", "monitoring.md properties", "endpoint.md properties");

    @ParameterizedTest
    @MethodSource("dev.governedexecutors.docs.LinksTest#pages")
    void everyExampleIsAnExcerptOfTestedCodeWithItsImports(Path page) throws IOException {
        assertThat(Excerpts.examplesIn(Files.readString(page)))
                .as("examples in %s that no test runs, or whose imports are wrong", page)
                .allMatch(example -> RUN_FROM_THE_PAGE.contains(page.getFileName() + " " + example.language())
                        || tested.contain(example.text()));
    }

    @Test
    void anImportThatIsMissingOrUnusedIsNoticed(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("A.java"), "import a.List;\nimport a.Map;\n\n  List list;\n  Map map;\n");
        Excerpts excerpts = new Excerpts(List.of(folder));

        assertThat(excerpts.contain("import a.List;\n\nList list;")).isTrue();
        assertThat(excerpts.contain("List list;")).isFalse();
        assertThat(excerpts.contain("import a.List;\nimport a.Map;\n\nList list;"))
                .isFalse();
    }

    @Test
    void anExampleThatDriftsFromItsSourceIsNoticed(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("pools.yml"), "pools:\n  mail:\n    max-size: 20\n");
        Excerpts excerpts = new Excerpts(List.of(folder));

        assertThat(Excerpts.examplesIn("Text\n```yaml\nmail:\n```\n"))
                .containsExactly(new Excerpts.Example("yaml", "mail:"));
        assertThat(excerpts.contain("mail:\n  max-size: 20")).isTrue();
        assertThat(excerpts.contain("mail:\n  max-size: 2")).isFalse();
        assertThat(excerpts.contain("mail:\nmax-size: 20")).isFalse();
    }

    @Test
    void theReadmeNamesTheStarterAsTheSampleDependsOnIt() throws IOException {
        String pom = Files.readString(Path.of("pom.xml")).replaceAll("\\s", "");
        String version = groups("<version>(.*?)</version>", pom).get(0);
        String readme = Files.readString(ROOT.resolve("README.md")).replaceAll("\\s", "");

        assertThat(pom.replace("${project.version}", version))
                .contains(groups("(<dependency>.*?</dependency>)", readme));
    }

    private static List<String> groups(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
