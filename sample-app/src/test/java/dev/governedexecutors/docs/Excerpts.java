package dev.governedexecutors.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds a page's examples in files that tests run. Whole lines must match; only their common indent may differ. An example
 * begins with those of its file's imports that it uses.
 */
final class Excerpts {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(java|kotlin|yaml|properties)\\n(.*?)\\n```$");
    private static final Pattern SOURCE = Pattern.compile(".*\\.(java|kt|yml|yaml|properties)");
    private static final Pattern IMPORT = Pattern.compile("import (?:static )?[\\w.]+\\.(\\w+);?");

    /** A name that is neither in a string or a comment nor a member of something. */
    private static final Pattern NAME = Pattern.compile("\"[^\"]*\"|/\\*.*|//.*|(?<![\\w.])(\\w+)");

    /** By package. A test in the same package as one of these classes has no import for it. */
    private static final Map<String, Path> API = Map.of(
            "dev.governedexecutors",
            Path.of("../core/src/main/java/dev/governedexecutors"),
            "dev.governedexecutors.autoconfigure",
            Path.of("../autoconfigure/src/main/java/dev/governedexecutors/autoconfigure"));

    private final List<List<String>> sources = new ArrayList<>();

    record Example(String language, String text) {}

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

    /** The blocks of code and of settings on a page. */
    static List<Example> examplesIn(String markdown) {
        return BLOCK.matcher(markdown.replace("\r\n", "\n"))
                .results()
                .map(block -> new Example(block.group(1), block.group(2)))
                .toList();
    }

    boolean contain(String example) {
        Set<String> imports = example.lines().filter(IMPORT.asMatchPredicate()).collect(Collectors.toSet());
        List<String> body = example.lines()
                .dropWhile(line -> line.isEmpty() || imports.contains(line))
                .toList();
        return sources.stream()
                .anyMatch(source ->
                        hasExcerpt(source, body) && importsFor(body, source).equals(imports));
    }

    private static boolean hasExcerpt(List<String> source, List<String> lines) {
        String wanted = unindented(lines);
        String first = lines.get(0).strip();
        for (int start = 0; start + lines.size() <= source.size(); start++) {
            if (source.get(start).strip().equals(first)
                    && unindented(source.subList(start, start + lines.size())).equals(wanted)) {
                return true;
            }
        }
        return false;
    }

    private static Set<String> importsFor(List<String> body, List<String> source) {
        Set<String> names = NAME.matcher(String.join("\n", body))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
        Set<String> imports = new TreeSet<>();
        source.stream()
                .flatMap(line -> IMPORT.matcher(line).results())
                .filter(line -> names.contains(line.group(1)))
                .forEach(line -> imports.add(line.group()));
        API.forEach((home, folder) -> names.stream()
                .filter(name -> name.matches("[A-Z]\\w+") && Files.exists(folder.resolve(name + ".java")))
                .filter(name -> source.contains("package " + home + ";"))
                .forEach(name -> imports.add("import " + home + "." + name + ";")));
        return imports;
    }

    private static String unindented(List<String> lines) {
        return String.join("\n", lines).stripIndent();
    }
}
