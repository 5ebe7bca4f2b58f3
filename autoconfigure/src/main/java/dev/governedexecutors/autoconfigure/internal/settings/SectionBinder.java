package dev.governedexecutors.autoconfigure.internal.settings;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyNameAliases;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;

/**
 * Reads the sections' values with Boot's binder, which decides which source wins, replaces lists whole and resolves
 * placeholders. A spelling that Boot would not match, such as a variable that mixes its two forms, is given to it as an
 * alias. Values come back as text, so that YAML's 4.5 is refused like a properties file's, and not cut to 4.
 */
final class SectionBinder {
    private final List<ConfigurationPropertySource> unlisted;
    private final Binder binder;

    SectionBinder(
            List<ConfigurationPropertySource> sources,
            Collection<Section> sections,
            UnaryOperator<String> placeholders) {
        Map<Integer, ConfigurationPropertyNameAliases> aliases = new HashMap<>();
        sections.forEach(section -> section.written().forEach((key, entries) -> {
            for (Entry entry : entries) {
                String last = entry.words().get(entry.words().size() - 1);
                ConfigurationPropertyName meant =
                        nameOf(section.property(key) + (Keys.isIndex(last) ? "[" + last + "]" : ""));
                if (!meant.equals(entry.name())) {
                    aliases.computeIfAbsent(entry.source(), unused -> new ConfigurationPropertyNameAliases())
                            .addAliases(entry.name(), meant);
                }
            }
        }));
        // The binder would list a source's names anew for each key that it binds, but not through a filter.
        List<ConfigurationPropertySource> aliased = new ArrayList<>(sources);
        aliased.replaceAll(source -> source.filter(name -> true));
        aliases.forEach((place, names) -> aliased.set(place, aliased.get(place).withAliases(names)));
        this.unlisted = sources.stream()
                .filter(source -> !(source instanceof IterableConfigurationPropertySource))
                .toList();
        this.binder = new Binder(aliased, value -> value instanceof String text ? placeholders.apply(text) : value);
    }

    private static ConfigurationPropertyName nameOf(String property) {
        return ConfigurationPropertyName.adapt(property, '.');
    }

    /** Null if the key has no value, or one that is reported to the section. */
    @Nullable
    String text(Section section, String key) {
        String text = bind(section, key, Bindable.of(String.class));
        return text != null && isAmbiguous(section, key) ? null : text;
    }

    /** Likewise, for a list that is written as items or with commas. */
    @Nullable
    List<String> list(Section section, String key) {
        return bind(section, key, Bindable.listOf(String.class));
    }

    private <T> @Nullable T bind(Section section, String key, Bindable<T> type) {
        ConfigurationPropertyName name = nameOf(section.property(key));
        // Most keys are not written, and this is far quicker than the binder's search for what may lie under one.
        if (!section.written().containsKey(key)
                && unlisted.stream().allMatch(source -> source.getConfigurationProperty(name) == null)) {
            return null;
        }
        BindHandler noteOrigin = new BindHandler() {
            @Override
            public void onFinish(
                    ConfigurationPropertyName bound, Bindable<?> target, BindContext context, @Nullable Object result) {
                ConfigurationProperty property = context.getConfigurationProperty();
                if (property != null) {
                    section.setOrigin(key, PropertyNames.originOf(property));
                }
            }
        };
        try {
            return binder.bind(name, type, noteOrigin).orElse(null);
        } catch (BindException failure) {
            ConfigurationProperty property = failure.getProperty();
            if (property != null) {
                section.setOrigin(key, PropertyNames.originOf(property));
            }
            if (property != null && String.valueOf(property.getValue()).contains("${")) {
                section.report(
                        key,
                        "is '" + property.getValue() + "', with a placeholder that cannot be resolved",
                        "Define what it names, or give it a default, as in ${NAME:value}.");
            } else {
                section.report(key, "cannot be read", "Give it a plain value, or number a list's items from 0.");
            }
            return null;
        }
    }

    /** Boot takes the first of two spellings in one source, but their author may have meant the other. */
    private static boolean isAmbiguous(Section section, String key) {
        List<Entry> entries = section.written().getOrDefault(key, List.of());
        Entry first = entries.stream().min(Comparator.comparing(Entry::source)).orElse(null);
        for (Entry other : entries) {
            if (first != null
                    && other.source() == first.source()
                    && !other.text().equals(first.text())) {
                section.report(
                        key, "has another value as " + other.property() + " (" + other.origin() + ")", "Keep one.");
                return true;
            }
        }
        return false;
    }
}
