package dev.governedexecutors.autoconfigure.internal.settings;

import dev.governedexecutors.Setting;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys that exist, and the spellings that mean each. */
final class Keys {
    static final String ROOT = "executors";
    static final String ENABLED = "enabled";
    static final String DEFAULT_POOL = "default-pool";
    static final String DEFAULT_SCHEDULER = "default-scheduler";
    static final String WRITABLE = "endpoint.writable";
    static final String UNGOVERNED = "ungoverned";
    static final String INLINE = "inline";
    static final String OBSERVE = "observe";
    static final String DEFAULTS = "defaults";
    static final String POOLS = "pools";
    static final String REQUESTS = "requests";

    static final String PATH = "path";
    static final String METHODS = "methods";
    static final String POOL = "pool";
    static final String PRIORITY = "priority";
    static final String TENANT_HEADER = "tenant-header";
    static final List<String> OF_RULE = List.of(PATH, METHODS, POOL, PRIORITY, TENANT_HEADER);

    static final String TASK_DECORATORS = "task-decorators";
    static final String DEADLINE_HEADER = "deadline-header";
    static final String LIMITED_BY = "limited-by";

    /** The keys directly under {@code executors} that hold a value. */
    static final List<String> GENERAL =
            List.of(ENABLED, DEFAULT_POOL, DEFAULT_SCHEDULER, WRITABLE, UNGOVERNED, INLINE, OBSERVE);

    /** The keys of a pool, and of {@code defaults}. */
    static final List<String> OF_POOL = Stream.concat(
                    Arrays.stream(Setting.values()).map(Setting::key),
                    Stream.of(TASK_DECORATORS, DEADLINE_HEADER, LIMITED_BY))
            .toList();

    private static final Pattern IGNORED = Pattern.compile("[^a-z0-9]");
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,9}");
    private static final Map<String, String> GENERAL_BY_UNIFORM = byUniform(GENERAL);
    private static final Map<String, String> OF_POOL_BY_UNIFORM = byUniform(OF_POOL);

    private static final Map<String, String> OF_RULE_BY_UNIFORM = byUniform(OF_RULE);

    private Keys() {}

    private static Map<String, String> byUniform(List<String> keys) {
        return keys.stream().collect(Collectors.toUnmodifiableMap(Keys::uniform, key -> key));
    }

    /** The form in which Boot compares names: lower-case letters and digits alone. */
    static String uniform(String name) {
        return IGNORED.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
    }

    static String uniform(List<String> words) {
        return uniform(String.join("", words));
    }

    static boolean isIndex(String word) {
        return NUMBER.matcher(word).matches();
    }

    static @Nullable String general(List<String> words) {
        return GENERAL_BY_UNIFORM.get(uniform(words));
    }

    /** The pool key that the words spell. An item of a list counts as the list. */
    static @Nullable String ofPool(List<String> words) {
        return find(words, OF_POOL_BY_UNIFORM, TASK_DECORATORS);
    }

    /** Likewise, for a request rule. */
    static @Nullable String ofRule(List<String> words) {
        return find(words, OF_RULE_BY_UNIFORM, METHODS);
    }

    private static @Nullable String find(List<String> words, Map<String, String> keys, String list) {
        int last = words.size() - 1;
        if (last > 0 && isIndex(words.get(last))) {
            return list.equals(keys.get(uniform(words.subList(0, last)))) ? list : null;
        }
        return keys.get(uniform(words));
    }
}
