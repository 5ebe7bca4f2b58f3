package dev.governedexecutors.autoconfigure.internal.settings;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sorts the entries under {@code executors.requests} into one section a rule. As in Boot, a stronger source replaces the whole list. */
final class RuleSections {
    private final Section general;
    private final Map<Integer, Section> rules = new TreeMap<>();
    private final Map<Section, String> origins = new HashMap<>();

    /** @param general takes the faults that belong to no rule */
    RuleSections(List<Entry> entries, Section general) {
        this.general = general;
        int strongest = entries.stream().mapToInt(Entry::source).min().orElse(0);
        entries.stream().filter(entry -> entry.source() == strongest).forEach(this::place);
    }

    static boolean include(Entry entry) {
        return !entry.words().isEmpty() && Keys.uniform(entry.words().get(0)).equals(Keys.REQUESTS);
    }

    Collection<Section> sections() {
        return rules.values();
    }

    /** Where the rule begins. */
    @Nullable
    String originOf(Section rule) {
        return origins.get(rule);
    }

    private void place(Entry entry) {
        List<String> words = entry.wordsFrom(1);
        if (words.isEmpty() && entry.text().isBlank()) {
            return;
        }
        if (words.size() < 2 || !Keys.isIndex(words.get(0))) {
            general.report(entry.fault(
                    "is not part of a rule",
                    "Write a list of rules, each after a dash, as in - { path: /orders/**, pool: orders }."));
            return;
        }
        Section rule = rules.computeIfAbsent(
                Integer.valueOf(words.get(0)),
                index -> new Section(general.property(Keys.REQUESTS) + "[" + index + "]"));
        origins.putIfAbsent(rule, entry.origin());
        List<String> written = words.subList(1, words.size());
        String key = Keys.ofRule(written);
        if (key != null) {
            rule.add(key, entry);
        } else {
            rule.report(new SettingFault(
                    rule.property(String.join(".", written)), entry.origin(), UnknownKeys.PROBLEM, fixFor(written)));
        }
    }

    private static String fixFor(List<String> written) {
        if (Keys.ofRule(written.subList(0, 1)) != null) {
            return "Give " + written.get(0) + " one plain value. Put it in quotes if it has braces or brackets.";
        }
        if (Keys.ofPool(written) != null) {
            return "Write it under executors.pools.<name>, for the rule's pool.";
        }
        return Suggestions.nearest(Keys.uniform(written), Keys.OF_RULE)
                .map(UnknownKeys::didYouMean)
                .orElse("A rule takes " + String.join(", ", Keys.OF_RULE) + ".");
    }
}
