package dev.governedexecutors.autoconfigure.settings;

import java.io.IOException;
import java.io.Reader;
import java.util.LinkedHashMap;
import java.util.Map;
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

    private EmptyMappings() {}

    /** The line of each by property name, in the document that holds the given line. Lines count from 0. */
    static Map<String, Integer> find(Resource file, int line) {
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
