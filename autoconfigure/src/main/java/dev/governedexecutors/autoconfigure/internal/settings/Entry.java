package dev.governedexecutors.autoconfigure.internal.settings;

import java.util.List;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;

/**
 * One property under {@code executors}, as one source names it.
 *
 * @param source the source's place in the environment
 * @param name what Boot calls it in that source
 * @param words the parts of the name after {@code executors}, as written
 * @param variable whether the name is a variable's, in which an underscore may stand for a dot or a dash
 * @param text the value, with its placeholders unresolved
 * @param origin where a person finds it
 */
record Entry(
        int source, ConfigurationPropertyName name, List<String> words, boolean variable, String text, String origin) {

    String property() {
        return words.isEmpty() ? Keys.ROOT : Keys.ROOT + "." + String.join(".", words);
    }

    List<String> wordsFrom(int first) {
        return words.subList(first, words.size());
    }

    SettingFault fault(String problem, String fix) {
        return new SettingFault(property(), origin, problem, fix);
    }
}
