package dev.governedexecutors.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a page's examples in files that tests run. Whole lines must match; only their common indent may differ. */
final class Excerpts {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(?:java|yaml|yml|properties)\\n(.*?)\\n *```$");
    private static final Pattern SOURCE = Pattern.compile(".*\\.(java|yml|yaml|properties)");

    private final List<List<String>> sources = new ArrayList<>();

    Excerpts(List<Path> folders) throws IOException {
        for (Path folder : folders) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.filter(
                                path -> SOURCE.matcher(path.toString()).matches())
                        .toList()) {
                    sources.add(Files.readAllLines(file));
                }
            }
        }
    }

    /** The Java, YAML and properties blocks of a page. */
    static List<String> examplesIn(String markdown) {
        return BLOCK.matcher(markdown.replace("\r\n", "\n"))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    boolean contain(String example) {
        List<String> lines = example.lines().toList();
        String wanted = unindented(lines);
        String first = lines.get(0).strip();
        for (List<String> source : sources) {
            for (int start = 0; start + lines.size() <= source.size(); start++) {
                if (source.get(start).strip().equals(first)
                        && unindented(source.subList(start, start + lines.size()))
                                .equals(wanted)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static String unindented(List<String> lines) {
        return String.join("\n", lines).stripIndent();
    }
}
