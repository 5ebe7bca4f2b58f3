package dev.governedexecutors.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every link in the manual leads to a file, to a heading in it, or to the test that it names. */
class LinksTest {
    private static final Pattern LINK = Pattern.compile("\\[([^]]*)]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

    static List<Path> pages() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("../docs"))) {
            return Stream.concat(
                            Stream.of(Path.of("../README.md")),
                            files.filter(file -> file.toString().endsWith(".md")))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsSomewhere(Path page) throws IOException {
        for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
            Path target = link.group(2).isEmpty() ? page : page.resolveSibling(link.group(2));
            assertThat(target).exists();
            if (link.group(3) != null) {
                assertThat(anchorsIn(target)).as(link.group()).contains(link.group(3));
            } else if (page.endsWith("guarantees.md") && link.group(2).endsWith(".java")) {
                assertThat(target).content().contains("void " + link.group(1).replace("`", "") + "(");
            }
        }
    }

    private static List<String> anchorsIn(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w\\- ]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }
}
