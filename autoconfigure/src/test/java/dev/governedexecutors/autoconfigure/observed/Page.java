package dev.governedexecutors.autoconfigure.observed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A page of the manual, for tests that hold it to the code. */
public record Page(String text) {

    public static Page of(String file) throws IOException {
        return new Page(Files.readString(Path.of("..", "docs", file)).replace("\r\n", "\n"));
    }

    /** The words in backticks. */
    public static List<String> code(String cell) {
        return groups("`([^`]+)`", cell);
    }

    /** From that heading to the next. */
    public Page section(String heading) {
        return new Page(
                text.split(Pattern.quote("\n## " + heading + "\n"), -1)[1].split("\n## ", -1)[0]);
    }

    /** The cells of each table row that starts with code. */
    public List<List<String>> rows() {
        return text.lines()
                .filter(line -> line.startsWith("| `"))
                .map(line -> List.of(line.substring(1).trim().split("\\s*\\|\\s*")))
                .toList();
    }

    /** The first fenced block in that language. */
    public String block(String language) {
        return blocks(language).get(0);
    }

    /** The fenced blocks in that language. */
    public List<String> blocks(String language) {
        return groups("(?s)```" + language + "\n(.*?)```", text);
    }

    private static List<String> groups(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
