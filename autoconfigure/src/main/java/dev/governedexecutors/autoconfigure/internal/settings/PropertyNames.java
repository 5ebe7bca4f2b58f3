package dev.governedexecutors.autoconfigure.internal.settings;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Lists the names under {@code executors} as they were written. Boot's own names drop the characters that it ignores, so
 * that a pool "büro" would become "bro".
 */
final class PropertyNames {
    private static final Pattern WORD = Pattern.compile("\\[([^\\]]*)]|([^.\\[]+)");

    private PropertyNames() {}

    /** From the weakest source to the strongest, and variables last: the first to mention a pool spells its name. */
    static List<Entry> in(List<ConfigurationPropertySource> sources) {
        List<Entry> entries = new ArrayList<>();
        for (int place = sources.size() - 1; place >= 0; place--) {
            if (sources.get(place) instanceof IterableConfigurationPropertySource source) {
                if (source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource) {
                    entries.addAll(variables(place, source));
                } else if (source.getUnderlyingSource() instanceof EnumerablePropertySource<?> properties) {
                    entries.addAll(properties(place, properties));
                }
            }
        }
        entries.sort(Comparator.comparing(Entry::variable));
        return entries;
    }

    private static List<Entry> properties(int place, EnumerablePropertySource<?> source) {
        Map<String, String> empty = EmptyMappings.in(source);
        return Stream.concat(Stream.of(source.getPropertyNames()), empty.keySet().stream())
                .distinct()
                .filter(PropertyNames::isUnderRoot)
                .map(name -> new Entry(
                        place,
                        ConfigurationPropertyName.adapt(name, '.'),
                        afterRoot(words(name)),
                        false,
                        text(source.getProperty(name)),
                        empty.getOrDefault(name, origin(source, name))))
                .toList();
    }

    /** Goes through Boot's view of the variables, which applies the application's environment prefix. */
    private static List<Entry> variables(int place, IterableConfigurationPropertySource source) {
        List<Entry> found = new ArrayList<>();
        for (ConfigurationPropertyName name : source) {
            // To Boot, a variable with dots in its name is one long word.
            ConfigurationProperty held =
                    !name.isEmpty() && name.getElement(0, Form.UNIFORM).startsWith(Keys.ROOT)
                            ? source.getConfigurationProperty(name)
                            : null;
            if (held != null && held.getOrigin() instanceof PropertySourceOrigin at) {
                String written = at.getPropertyName();
                boolean dotted = written.contains(".");
                List<String> words = (dotted
                                ? words(written).stream()
                                : Arrays.stream(written.toLowerCase(Locale.ROOT).split("_+")))
                        .dropWhile(word -> !isRoot(word))
                        .toList();
                if (words.size() > 1) {
                    found.add(new Entry(place, name, afterRoot(words), !dotted, text(held.getValue()), originOf(held)));
                }
            }
        }
        // Variables come in no order. This one puts MONTH_END, which shows the dash, before MONTHEND.
        found.sort(Comparator.comparing(Entry::property));
        return found;
    }

    private static List<String> words(String name) {
        return WORD.matcher(name)
                .results()
                .map(word -> word.group(word.group(1) != null ? 1 : 2))
                .toList();
    }

    private static boolean isUnderRoot(String name) {
        ConfigurationPropertyName parsed = ConfigurationPropertyName.adapt(name, '.');
        // The first test is quick. The second sees the characters that Boot ignores.
        return !parsed.isEmpty()
                && parsed.getElement(0, Form.UNIFORM).equals(Keys.ROOT)
                && isRoot(words(name).get(0));
    }

    private static boolean isRoot(String word) {
        return Keys.uniform(word).equals(Keys.ROOT);
    }

    private static List<String> afterRoot(List<String> words) {
        return words.subList(1, words.size());
    }

    private static String text(@Nullable Object value) {
        return value == null || (value instanceof Map<?, ?> map && map.isEmpty()) ? "" : value.toString();
    }

    /** Where a person finds it, such as {@code application.yml:12}. */
    static String originOf(ConfigurationProperty property) {
        return property.getOrigin() instanceof PropertySourceOrigin at
                ? origin(at.getPropertySource(), at.getPropertyName())
                : String.valueOf(property.getOrigin());
    }

    private static String origin(PropertySource<?> source, String name) {
        if (source instanceof SystemEnvironmentPropertySource) {
            return "environment variable " + name;
        }
        if (OriginLookup.getOrigin(source, name) instanceof TextResourceOrigin text
                && text.getResource() != null
                && text.getLocation() != null) {
            String file = text.getResource().getFilename();
            // Lines count from 0, but Boot puts a properties file's blank value before the start of the next line.
            int line = text.getLocation().getLine() + (text.getLocation().getColumn() < 0 ? 0 : 1);
            return (file != null ? file : source.getName()) + ":" + line;
        }
        return switch (source.getName()) {
            case CommandLinePropertySource.COMMAND_LINE_PROPERTY_SOURCE_NAME -> "command line";
            case StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME -> "system property";
            default -> source.getName();
        };
    }
}
