package dev.governedexecutors.autoconfigure.internal.settings;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says where a property that is no setting should have gone. */
final class UnknownKeys {
    static final String PROBLEM = "is not a setting";

    private static final List<String> UNDER_ROOT = Stream.concat(
                    Keys.GENERAL.stream(), Stream.of(Keys.DEFAULTS, Keys.POOLS, Keys.REQUESTS))
            .toList();

    private UnknownKeys() {}

    /** For a property in a pool or in the defaults, whose key is the given words. */
    static SettingFault inSection(Entry entry, List<String> key) {
        Optional<String> guess = Suggestions.poolKey(key);
        for (int skip = 1; guess.isEmpty() && skip < key.size(); skip++) {
            guess = Optional.ofNullable(Keys.ofPool(key.subList(skip, key.size())))
                    .map(found -> found + ", one level up");
        }
        if (key.size() > 1 && Keys.ofPool(key.subList(0, key.size() - 1)) != null) {
            return entry.fault(PROBLEM, "Give " + key.get(key.size() - 2) + " a plain value, with nothing under it.");
        }
        return entry.fault(
                PROBLEM,
                guess.map(UnknownKeys::didYouMean).orElse("A pool takes " + String.join(", ", Keys.OF_POOL) + "."));
    }

    /** For a property such as {@code executors.pools.month.end.max-size}. */
    static SettingFault nested(Entry entry, List<String> name, String key) {
        return entry.fault(
                PROBLEM,
                "Write " + key + " directly under the pool. A pool's name cannot hold a dot: if it is "
                        + String.join(".", name) + ", write " + String.join("-", name) + ".");
    }

    /** For a value given to the pool itself, as in {@code mail: 8}. */
    static SettingFault onPool(Entry entry) {
        List<String> name = entry.wordsFrom(1);
        String general = Keys.general(name);
        String key = Keys.ofPool(name);
        if (general != null) {
            return entry.fault(PROBLEM, didYouMean(Keys.ROOT + "." + general));
        }
        return key != null
                ? entry.fault(PROBLEM, placeOf(key))
                : entry.fault("is a pool, and takes no value", "Write its settings under it, such as max-size: 8.");
    }

    /** For a property directly under {@code executors}. Empty if it bears no likeness to any of ours. */
    static Optional<String> guessUnderRoot(Entry entry) {
        List<String> words = entry.words();
        Optional<String> key = Suggestions.poolKey(words);
        if (Keys.ofPool(words) != null) {
            return key.map(UnknownKeys::placeOf);
        }
        String rest = words.size() == 1 ? "" : "." + String.join(".", entry.wordsFrom(1));
        if (rest.isEmpty() && Keys.uniform(words).equals("default")) {
            return Optional.of(didYouMean(Keys.ROOT + "." + Keys.DEFAULT_POOL));
        }
        Optional<String> meant = Suggestions.nearest(Keys.uniform(words), Keys.GENERAL)
                .or(() -> Suggestions.nearest(words.get(0), List.of(Keys.DEFAULTS, Keys.POOLS, Keys.REQUESTS))
                        .map(section -> section + rest));
        if (meant.isEmpty() && key.isPresent()) {
            return key.map(UnknownKeys::placeOf);
        }
        return meant.or(() -> rest.isEmpty()
                        ? Optional.of(Keys.POOLS + "." + words.get(0))
                                .filter(pool -> entry.text().isBlank())
                        : Suggestions.poolKey(entry.wordsFrom(1))
                                .map(found -> Keys.POOLS + "." + words.get(0) + "." + found))
                .map(path -> didYouMean(Keys.ROOT + "." + path));
    }

    static String choicesUnderRoot() {
        return "Directly under " + Keys.ROOT + " go " + String.join(", ", UNDER_ROOT) + ".";
    }

    static String didYouMean(String guess) {
        return "Did you mean " + guess + "?";
    }

    private static String placeOf(String key) {
        return "Write " + key + " under executors.pools.<name>, or under executors.defaults for every pool.";
    }
}
