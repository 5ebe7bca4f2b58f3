package dev.governedexecutors.autoconfigure.internal.settings;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the request rules, and reports what is wrong with each and with the pools that they name. */
record RuleReader(
        PropertyTree tree,
        Values values,
        Map<String, DeclaredPool> pools,
        @Nullable String defaultPool) {
    private static final List<String> METHODS =
            List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE");

    List<RequestRule> read() {
        return tree.rules().sections().stream().map(this::read).toList();
    }

    private RequestRule read(Section rule) {
        String path = required(rule, Keys.PATH, "Add one, such as /orders/**.");
        String pool = required(rule, Keys.POOL, "Name a pool, or write none to leave these requests unlimited.");
        Object priority = values.read(rule, Keys.PRIORITY, Integer.class, false);
        return new RequestRule(
                rule.property(),
                rule.origin(Keys.PATH),
                path,
                methods(rule),
                pool.isEmpty() ? null : findPool(rule, pool),
                priority instanceof Integer number ? number : 0,
                values.headerName(rule, Keys.TENANT_HEADER));
    }

    private String required(Section rule, String key, String fix) {
        Object value = values.read(rule, key, String.class, false);
        if (!rule.has(key) && rule.faults().isEmpty()) {
            rule.report(new SettingFault(rule.property(), tree.rules().originOf(rule), "has no " + key, fix));
        }
        return value instanceof String text ? text : "";
    }

    private Set<String> methods(Section rule) {
        List<String> written = values.names(rule, Keys.METHODS);
        if (written != null && written.isEmpty()) {
            rule.report(Keys.METHODS, "is empty", "Name some, or remove the key for all methods.");
        }
        Set<String> methods = new HashSet<>();
        for (String each : requireNonNullElse(written, List.<String>of())) {
            String method = each.toUpperCase(Locale.ROOT);
            if (!METHODS.contains(method)) {
                rule.report(
                        Keys.METHODS,
                        "has '" + each + "', which is not an HTTP method",
                        "Use some of: " + String.join(", ", METHODS) + ".");
            }
            methods.addAll(method.equals("GET") ? List.of("GET", "HEAD") : List.of(method));
        }
        return Set.copyOf(methods);
    }

    private @Nullable String findPool(Section rule, String name) {
        PropertyTree.Pool found = tree.find(name);
        if (name.equalsIgnoreCase("none")) {
            if (found != null) {
                rule.report(Keys.POOL, "is none, which means no limit, but is also a pool's name", "Rename that pool.");
            }
            return null;
        }
        if (found == null) {
            rule.report(
                    Keys.POOL,
                    "is '" + name + "', but no pool has that name",
                    Suggestions.forPool(name, pools.keySet()));
            return null;
        }
        DeclaredPool pool = requireNonNull(pools.get(found.name()));
        if (pool.name().equals(defaultPool)) {
            rule.report(
                    Keys.POOL,
                    "is '" + name
                            + "', which is also default-pool, so requests could fill it and then wait for its tasks",
                    "Give the requests a pool of their own.");
        } else if (!pool.kind().takesCalls()) {
            rule.report(
                    Keys.POOL,
                    "is '" + name + "', a " + pool.kind() + " pool, which takes no requests",
                    "Use a pool of kind platform or virtual.");
        } else if (pool.valid() && !pool.statesItsSize()) {
            rule.report(
                    Keys.POOL,
                    "is '" + name
                            + "', which does not state its size, and the default of 8 would throttle these requests",
                    "Set " + pool.property() + ".max-size.");
        }
        return pool.name();
    }
}
