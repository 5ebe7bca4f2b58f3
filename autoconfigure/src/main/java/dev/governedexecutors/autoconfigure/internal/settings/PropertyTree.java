package dev.governedexecutors.autoconfigure.internal.settings;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts entries into sections by their names: which pool each belongs to, and which key it is. */
final class PropertyTree {
    private static final int MOST_POOLS = 1_000;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]*");

    private final Section general = new Section(Keys.ROOT);
    private final Section defaults = new Section(general.property(Keys.DEFAULTS));
    private final Map<String, Pool> pools = new LinkedHashMap<>();
    private final Map<Mention, String> spellings = new HashMap<>();

    private final RuleSections rules;

    /** A pool, and the entry that first mentioned it. */
    record Pool(String name, Section section, Entry first) {}

    private record Mention(int source, String pool) {}

    PropertyTree(List<Entry> entries) {
        entries.stream().filter(entry -> !RuleSections.include(entry)).forEach(this::place);
        rules = new RuleSections(entries.stream().filter(RuleSections::include).toList(), general);
        pools().stream()
                .skip(MOST_POOLS)
                .findFirst()
                .ifPresent(extra -> general.report(new SettingFault(
                        general.property(Keys.POOLS),
                        extra.first().origin(),
                        "declares " + pools.size() + " pools",
                        "Declare at most " + MOST_POOLS + "; let workloads that are alike share a pool.")));
    }

    Section general() {
        return general;
    }

    Section defaults() {
        return defaults;
    }

    RuleSections rules() {
        return rules;
    }

    Collection<Pool> pools() {
        return pools.values();
    }

    /** The pool that a name means, in any spelling. */
    @Nullable
    Pool find(String name) {
        return pools.get(identity(name));
    }

    List<SettingFault> faults() {
        return sections().stream().flatMap(section -> section.faults().stream()).toList();
    }

    List<Section> sections() {
        return Stream.of(Stream.of(general, defaults), pools().stream().map(Pool::section), rules.sections().stream())
                .flatMap(Function.identity())
                .toList();
    }

    /** A variable can declare a pool, so one with a slip in a pool's name makes another and leaves that one as it was. */
    List<SettingFault> likelyMisspelt() {
        List<String> inFiles = pools().stream()
                .filter(pool -> !pool.first().variable())
                .map(Pool::name)
                .toList();
        return pools().stream()
                .filter(pool -> pool.first().variable() && !inFiles.isEmpty())
                .map(pool -> new SettingFault(
                        pool.section().property(),
                        pool.first().origin(),
                        "is a new pool, which no file declares",
                        Suggestions.nearest(pool.name(), inFiles)
                                .map(UnknownKeys::didYouMean)
                                .orElse("If it is meant, declare it beside the others, with no keys.")))
                .toList();
    }

    private void place(Entry entry) {
        List<String> words = entry.words();
        String first = words.isEmpty() ? "" : Keys.uniform(words.get(0));
        String key = Keys.general(words);
        if (key != null) {
            general.add(key, entry);
        } else if (words.isEmpty()
                || (words.size() == 1 && (first.equals(Keys.POOLS) || first.equals(Keys.DEFAULTS)))) {
            if (!entry.text().isBlank()) {
                general.report(
                        entry.fault("takes no value", "Write keys under it, as in executors.pools.mail.max-size: 8."));
            }
        } else if (first.equals(Keys.DEFAULTS)) {
            placeKey(defaults, entry, entry.wordsFrom(1));
        } else if (first.equals(Keys.POOLS)) {
            placeInPool(entry);
        } else {
            Optional<String> guess = UnknownKeys.guessUnderRoot(entry);
            // Variables are shared: a Kubernetes service named "executors" sets EXECUTORS_PORT.
            if (!entry.variable() || (guess.isPresent() && !entry.text().isBlank())) {
                general.report(entry.fault(UnknownKeys.PROBLEM, guess.orElseGet(UnknownKeys::choicesUnderRoot)));
            }
        }
    }

    static void placeKey(Section section, Entry entry, List<String> words) {
        String key = Keys.ofPool(words);
        if (key != null) {
            section.add(key, entry);
        } else {
            section.report(UnknownKeys.inSection(entry, words));
        }
    }

    private void placeInPool(Entry entry) {
        List<String> words = entry.wordsFrom(1);
        if (Keys.isIndex(words.get(0))) {
            if (!spellings.containsKey(new Mention(entry.source(), ""))) {
                spellings.put(new Mention(entry.source(), ""), "");
                general.report(new SettingFault(
                        general.property(Keys.POOLS),
                        entry.origin(),
                        "is a list, or has a number for a name",
                        "Write each pool under its name, with no dash before it, as in mail: { max-size: 8 }."));
            }
            return;
        }
        if (!entry.text().isBlank()
                && (words.size() == 1 || Keys.ofPool(words) != null || Keys.general(words) != null)) {
            general.report(UnknownKeys.onPool(entry));
            return;
        }
        int beforeKey = wordsBeforeKey(words);
        int length = entry.variable() ? wordsInName(words, beforeKey) : 1;
        Section section =
                declare(String.join("-", words.subList(0, length)), entry).section();
        List<String> key = words.subList(length, words.size());
        if (beforeKey > length) {
            List<String> name = words.subList(0, beforeKey);
            section.report(
                    entry.variable()
                            ? entry.fault(
                                    "could be a wrong key of this pool or a key of a new pool",
                                    "Correct the key; or, for a new pool, write its name with no underscore.")
                            : UnknownKeys.nested(entry, name, String.join(".", entry.wordsFrom(1 + beforeKey))));
        } else if (!key.isEmpty()) {
            placeKey(section, entry, key);
        }
    }

    /** How many words come before the longest key that ends them; 0 if none does. */
    private static int wordsBeforeKey(List<String> words) {
        for (int count = 1; count < words.size(); count++) {
            if (Keys.ofPool(words.subList(count, words.size())) != null) {
                return count;
            }
        }
        return 0;
    }

    /** In a variable, the name is the longest that a file declares, or else all that comes before the key. */
    private int wordsInName(List<String> words, int beforeKey) {
        for (int count = beforeKey > 0 ? beforeKey : words.size(); count > 0; count--) {
            Pool known = find(String.join("-", words.subList(0, count)));
            if (known != null && !known.first().variable()) {
                return count;
            }
        }
        return Math.max(beforeKey, 1);
    }

    private Pool declare(String name, Entry entry) {
        String identity = identity(name);
        Pool pool = pools.computeIfAbsent(identity, unused -> newPool(name, entry));
        // Across sources another spelling is an override. Within one, the author may have meant two pools.
        String other = entry.variable() ? null : spellings.put(new Mention(entry.source(), identity), name);
        if (other != null && !other.equals(name)) {
            pool.section()
                    .report(new SettingFault(
                            general.property(Keys.POOLS) + "." + name,
                            entry.origin(),
                            "is the same pool as " + other + ", since Spring Boot ignores case, dashes and underscores",
                            "Use one spelling for one pool, or rename one of them."));
        }
        return pool;
    }

    private Pool newPool(String name, Entry entry) {
        Section section = new Section(general.property(Keys.POOLS) + "." + name);
        if (!NAME.matcher(name).matches()) {
            section.report(new SettingFault(
                    section.property(),
                    entry.origin(),
                    "has a name that cannot serve as a bean name, a variable and part of a URL",
                    "Use a-z, digits and dashes, as in month-end."));
        } else if (Keys.uniform(name).equals(Keys.DEFAULTS)) {
            section.report(new SettingFault(
                    section.property(),
                    entry.origin(),
                    "would be a pool, not the defaults",
                    "Move it up to executors.defaults, or give the pool another name."));
        }
        return new Pool(name, section, entry);
    }

    private static String identity(String name) {
        return NAME.matcher(name).matches() ? Keys.uniform(name) : name;
    }
}
