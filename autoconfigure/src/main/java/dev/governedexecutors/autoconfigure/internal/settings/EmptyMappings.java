package dev.governedexecutors.autoconfigure.internal.settings;

import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.io.Resource;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Finds {@code mail: {}} in a YAML file. Boot's loader drops it before 4.1, and from then on forgets its line. */
final class EmptyMappings {
    /** Deep enough for {@code executors.pools.<name>}, and an end to aliases that refer to themselves. */
    private static final int DEPTH = 3;

    private static final Pattern YAML_FILE = Pattern.compile("(?i).*\\.ya?ml");
    private static final Pattern EMPTY = Pattern.compile("\\{[\\s\\x00]*}");

    private EmptyMappings() {}

    /** The origin of each by property name, if the source is a YAML document. Any value in it leads to the file. */
    static Map<String, String> in(EnumerablePropertySource<?> source) {
        Map<String, String> origins = new LinkedHashMap<>();
        String[] names = source instanceof OriginTrackedMapPropertySource ? source.getPropertyNames() : new String[0];
        for (String any : names) {
            if (OriginLookup.getOrigin(source, any) instanceof TextResourceOrigin text
                    && text.getResource() != null
                    && text.getLocation() != null) {
                String file = String.valueOf(text.getResource().getFilename());
                if (YAML_FILE.matcher(file).matches() && mayHoldOne(text.getResource())) {
                    find(text.getResource(), text.getLocation().getLine())
                            .forEach((name, line) -> origins.put(name, file + ":" + (line + 1)));
                }
                break;
            }
        }
        return origins;
    }

    /** Few files do, and the others need not be parsed again. In UTF-16, a zero byte stands between the braces. */
    private static boolean mayHoldOne(Resource file) {
        try {
            return EMPTY.matcher(file.getContentAsString(StandardCharsets.ISO_8859_1))
                    .find();
        } catch (IOException goneSinceBootReadIt) {
            return false;
        }
    }

    /** The line of each by property name, in the document that holds the given line. Lines count from 0. */
    private static Map<String, Integer> find(Resource file, int line) {
        Map<String, Integer> found = new LinkedHashMap<>();
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        options.setCodePointLimit(Integer.MAX_VALUE);
        try (Reader reader = new UnicodeReader(file.getInputStream())) {
            for (Node document : new Yaml(options).composeAll(reader)) {
                if (document.getEndMark().getLine() >= line) {
                    collect(document, "", DEPTH, found);
                    break;
                }
            }
        } catch (IOException | YAMLException changedSinceBootReadIt) {
            return Map.of();
        }
        return found;
    }

    private static void collect(Node node, String prefix, int depth, Map<String, Integer> found) {
        if (depth == 0 || !(node instanceof MappingNode mapping)) {
            return;
        }
        for (NodeTuple pair : mapping.getValue()) {
            if (pair.getKeyNode() instanceof ScalarNode key
                    && !key.getValue().equals("<<")
                    && pair.getValueNode() instanceof MappingNode value) {
                if (value.getValue().isEmpty()) {
                    found.put(prefix + key.getValue(), key.getStartMark().getLine());
                }
                collect(value, prefix + key.getValue() + ".", depth - 1, found);
            }
        }
    }
}
