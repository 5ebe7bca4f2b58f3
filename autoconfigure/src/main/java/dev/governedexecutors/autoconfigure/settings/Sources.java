package dev.governedexecutors.autoconfigure.settings;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * What the property sources hold under {@code executors}, read in one pass. Boot's binder would scan them again for
 * each pool, and its names drop the characters that it ignores, so that a pool "büro" would become "bro".
 */
final class Sources {
    private static final Pattern WORD = Pattern.compile("\\[([^\\]]*)]|([^.\\[]+)");
    private static final Pattern YAML_FILE = Pattern.compile("(?i).*\\.ya?ml");

    private final List<Entry> entries = new ArrayList<>();
    private final Map<Integer, ConfigurationPropertySource> unlisted = new LinkedHashMap<>();

    Sources(Iterable<ConfigurationPropertySource> sources) {
        int rank = 0;
        for (ConfigurationPropertySource source : sources) {
            if (!(source instanceof IterableConfigurationPropertySource names)) {
                unlisted.put(rank, source);
            } else if (source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource) {
                readVariables(rank, names);
            } else if (source.getUnderlyingSource() instanceof EnumerablePropertySource<?> properties) {
                readProperties(rank, properties);
            }
            rank++;
        }
        entries.sort(Comparator.comparing(Entry::variable).thenComparing(Entry::rank, Comparator.reverseOrder()));
    }

    /** From the weakest source to the strongest, and variables last: the first to mention a pool spells its name. */
    List<Entry> entries() {
        return entries;
    }

    /** Asks the sources that cannot list their names, such as JNDI, for one property. */
    List<Entry> ask(String property) {
        List<Entry> found = new ArrayList<>();
        unlisted.forEach((rank, source) -> {
            ConfigurationProperty held =
                    source.getConfigurationProperty(ConfigurationPropertyName.adapt(property, '.'));
            if (held != null && held.getOrigin() instanceof PropertySourceOrigin at) {
                String origin = origin(at.getPropertySource(), at.getPropertyName());
                found.add(new Entry(rank, afterRoot(words(property)), false, text(held.getValue()), origin));
            }
        });
        return found;
    }

    private void readProperties(int rank, EnumerablePropertySource<?> source) {
        Map<String, String> empty = emptyMappings(source);
        Set<String> names = new LinkedHashSet<>(Arrays.asList(source.getPropertyNames()));
        names.addAll(empty.keySet());
        for (String name : names) {
            List<String> words = words(name);
            if (!words.isEmpty() && isRoot(words.get(0))) {
                String origin = empty.getOrDefault(name, origin(source, name));
                entries.add(new Entry(rank, afterRoot(words), false, text(source.getProperty(name)), origin));
            }
        }
    }

    /** The origin of each {@code {}} by name, if the source is a YAML document. Any value in it leads to the file. */
    private static Map<String, String> emptyMappings(EnumerablePropertySource<?> source) {
        Map<String, String> origins = new LinkedHashMap<>();
        for (String any : source.getPropertyNames()) {
            if (OriginLookup.getOrigin(source, any) instanceof TextResourceOrigin text
                    && text.getResource() != null
                    && text.getLocation() != null) {
                String file = String.valueOf(text.getResource().getFilename());
                if (source instanceof OriginTrackedMapPropertySource
                        && YAML_FILE.matcher(file).matches()) {
                    EmptyMappings.find(text.getResource(), text.getLocation().getLine())
                            .forEach((name, line) -> origins.put(name, file + ":" + (line + 1)));
                }
                break;
            }
        }
        return origins;
    }

    /** Goes through Boot's view of the variables, which applies the application's environment prefix. */
    private void readVariables(int rank, IterableConfigurationPropertySource source) {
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
                    String origin = "environment variable " + written;
                    found.add(new Entry(rank, afterRoot(words), !dotted, text(held.getValue()), origin));
                }
            }
        }
        // Variables come in no order. This one puts MONTH_END, which shows the dash, before MONTHEND.
        found.sort(Comparator.comparing(Entry::property));
        entries.addAll(found);
    }

    private static List<String> words(String name) {
        return WORD.matcher(name)
                .results()
                .map(word -> word.group(word.group(1) != null ? 1 : 2))
                .toList();
    }

    private static boolean isRoot(String word) {
        return Keys.uniform(word).equals(Keys.ROOT);
    }

    private static List<String> afterRoot(List<String> words) {
        return words.subList(1, words.size());
    }

    /** Values are read as text, so that YAML's 4.5 is refused like a properties file's, not cut to 4. */
    private static String text(@Nullable Object value) {
        if (value instanceof Collection<?> items) {
            return items.stream().map(String::valueOf).collect(Collectors.joining(","));
        }
        return value == null || (value instanceof Map<?, ?> map && map.isEmpty()) ? "" : value.toString();
    }

    private static String origin(PropertySource<?> source, String name) {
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
