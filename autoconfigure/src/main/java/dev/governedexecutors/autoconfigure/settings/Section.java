package dev.governedexecutors.autoconfigure.settings;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The entries in force for one pool, for the defaults, or directly under {@code executors}. */
final class Section {
    private final String property;
    private final Map<String, List<Entry>> byKey = new HashMap<>();
    private final List<SettingFault> faults = new ArrayList<>();

    Section(String property) {
        this.property = property;
    }

    String property() {
        return property;
    }

    String property(String key) {
        return property + "." + key;
    }

    /** Keeps the entries of the strongest source alone, so a list is replaced whole, as it is in Boot. */
    void add(String key, Entry entry) {
        List<Entry> held = byKey.computeIfAbsent(key, unused -> new ArrayList<>());
        held.removeIf(weaker -> weaker.rank() > entry.rank());
        if (held.isEmpty() || held.get(0).rank() == entry.rank()) {
            held.add(entry);
        }
    }

    List<Entry> entries(String key) {
        return byKey.getOrDefault(key, List.of());
    }

    boolean has(String key) {
        return byKey.containsKey(key);
    }

    void report(SettingFault fault) {
        faults.add(fault);
    }

    /** Notes a fault in the value of a key that this section has. */
    void report(String key, String problem, String fix) {
        report(new SettingFault(property(key), entries(key).get(0).origin(), problem, fix));
    }

    List<SettingFault> faults() {
        return faults;
    }
}
