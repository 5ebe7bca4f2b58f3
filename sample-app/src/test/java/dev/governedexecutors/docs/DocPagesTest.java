package dev.governedexecutors.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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

    /** Every page but those whose examples the auto-configuration's own tests read and run. */
    static List<String> pages() throws IOException {
        List<String> runElsewhere = List.of("settings.md", "spring.md", "http.md", "metrics.md", "endpoint.md");
        try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of("README.md"),
                            files.map(file -> file.getFileName().toString())
                                    .filter(name -> name.endsWith(".md") && !runElsewhere.contains(name))
                                    .sorted()
                                    .map(name -> "docs/" + name))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyExampleIsAnExcerptOfTestedCode(String page) throws IOException {
        List<String> examples = Excerpts.examplesIn(Files.readString(ROOT.resolve(page)));

        assertThat(examples.stream().filter(example -> !tested.contain(example)))
                .as("examples in %s that no test runs", page)
                .isEmpty();
    }

    @Test
    void anExampleThatDriftsFromItsSourceIsNoticed(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("pools.yml"), "pools:\n  mail:\n    max-size: 20\n");
        Excerpts excerpts = new Excerpts(List.of(folder));

        assertThat(Excerpts.examplesIn("Text\n```yaml\nmail:\n```\n")).containsExactly("mail:");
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
