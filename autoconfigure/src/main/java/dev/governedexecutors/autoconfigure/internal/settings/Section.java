package dev.governedexecutors.autoconfigure.internal.settings;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One pool, the defaults, or what stands directly under {@code executors}: the keys that are written there, and its faults. */
final class Section {
    private final String property;
    private final Map<String, List<Entry>> written = new HashMap<>();
    private final Map<String, String> origins = new HashMap<>();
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

    /** Notes one of the names under which a source gives the key. */
    void add(String key, Entry entry) {
        written.computeIfAbsent(key, unused -> new ArrayList<>()).add(entry);
    }

    Map<String, List<Entry>> written() {
        return written;
    }

    /** Notes where the value in force stands. */
    void setOrigin(String key, String origin) {
        origins.putIfAbsent(key, origin);
    }

    /** Null if the key has no value here. */
    @Nullable
    String origin(String key) {
        return origins.get(key);
    }

    boolean has(String key) {
        return origins.containsKey(key);
    }

    void report(SettingFault fault) {
        faults.add(fault);
    }

    /** Notes a fault in the value of a key that this section has. */
    void report(String key, String problem, String fix) {
        report(new SettingFault(property(key), origin(key), problem, fix));
    }

    List<SettingFault> faults() {
        return faults;
    }
}
