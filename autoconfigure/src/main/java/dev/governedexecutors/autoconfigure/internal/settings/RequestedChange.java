package dev.governedexecutors.autoconfigure.internal.settings;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.Setting;
import dev.governedexecutors.SettingsBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.env.MapPropertySource;

/** A change to a running pool that arrives as text, read by the rules of the settings files. */
public final class RequestedChange {
    private static final String ORIGIN = "request";

    // Reading a number, or finding the key nearest to an unknown one, takes time that grows faster than the text.
    private static final int LONGEST_TEXT = 100;
    private static final int MOST_FIELDS = 100;

    private RequestedChange() {}

    /**
     * What to pass to {@code reconfigure}.
     *
     * @param fields values by key, in any spelling
     * @throws WrongSettingsException if a key is unknown or a value cannot be read
     */
    public static Consumer<SettingsBuilder<?>> read(String pool, Map<String, ? extends @Nullable Object> fields) {
        Section section = new Section(String.join(".", Keys.ROOT, Keys.POOLS, pool));
        if (isTooLarge(fields)) {
            throw new WrongSettingsException(List.of(new SettingFault(
                    section.property(),
                    ORIGIN,
                    "was sent a change that is too large",
                    "Send at most " + MOST_FIELDS + " fields, with keys and values of at most " + LONGEST_TEXT
                            + " characters.")));
        }
        Map<String, Object> request = new HashMap<>();
        fields.forEach((field, value) -> {
            String name = "field" + request.size();
            String text = Objects.toString(value, "");
            request.put(name, text);
            Entry entry = new Entry(
                    0, ConfigurationPropertyName.of(name), List.of(Keys.POOLS, pool, field), false, text, ORIGIN);
            PropertyTree.placeKey(section, entry, List.of(field));
        });
        if (fields.isEmpty()) {
            section.report(new SettingFault(
                    section.property(),
                    ORIGIN,
                    "was given nothing to change",
                    "Send a body such as {\"maxSize\": 20}."));
        }
        for (String key : List.of(Keys.TASK_DECORATORS, Keys.DEADLINE_HEADER, Keys.LIMITED_BY)) {
            if (section.written().containsKey(key)) {
                section.report(new SettingFault(
                        section.property(key),
                        ORIGIN,
                        "cannot be changed by a request",
                        "Change it in the application's settings."));
            }
        }
        // Placeholders stay text: resolved, they would show any property in the answer.
        ConfigurationPropertySource source =
                requireNonNull(ConfigurationPropertySource.from(new MapPropertySource(ORIGIN, request)));
        Map<Setting, Object> values = new Values(
                        new SectionBinder(List.of(source), List.of(section), UnaryOperator.identity()))
                .settings(section);
        WrongSettingsException.throwIfAny(section.faults());
        return settings -> values.forEach(settings::set);
    }

    private static boolean isTooLarge(Map<String, ? extends @Nullable Object> fields) {
        return fields.size() > MOST_FIELDS
                || Stream.concat(
                                fields.keySet().stream(),
                                fields.values().stream().map(String::valueOf))
                        .anyMatch(text -> text.length() > LONGEST_TEXT);
    }
}
