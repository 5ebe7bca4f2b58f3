package dev.governedexecutors.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The part of a page that a suite owns: what lies between {@code <!-- name:start -->} and its end marker. */
record MarkedSection(Path page, String name) {

    /** Leaves the rest of the page as it is. A page without the markers gains them at its end, under the heading. */
    void write(String heading, String markdown) throws IOException {
        String start = "<!-- " + name + ":start -->";
        String end = "<!-- " + name + ":end -->";
        String text = Files.exists(page) ? Files.readString(page) : "";
        if (!text.contains(start) && !text.contains(end)) {
            text += "\n## " + heading + "\n\n" + start + end + "\n";
        }
        int from = text.indexOf(start);
        int to = text.indexOf(end);
        if (from < 0 || to < from) {
            throw new IOException(page + " must have " + start + " and then " + end + ", or neither.");
        }
        Files.writeString(
                page, text.substring(0, from) + start + "\n\n" + markdown.strip() + "\n\n" + text.substring(to));
    }
}
