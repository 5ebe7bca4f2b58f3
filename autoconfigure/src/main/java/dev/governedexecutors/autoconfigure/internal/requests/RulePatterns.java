package dev.governedexecutors.autoconfigure.internal.requests;

import dev.governedexecutors.autoconfigure.internal.settings.RequestRule;
import dev.governedexecutors.autoconfigure.internal.settings.SettingFault;
import dev.governedexecutors.autoconfigure.internal.settings.WrongSettingsException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import org.springframework.web.util.pattern.PatternParseException;

/** Parses the rules' paths, and finds the rules that could never match. */
final class RulePatterns {
    private static final Pattern ANY_SEGMENT = Pattern.compile("\\*|\\{[^:*{}]+}");
    private static final Pattern THE_REST = Pattern.compile("\\*\\*|\\{\\*[^{}]+}");
    private static final Pattern NOT_A_PATH = Pattern.compile("://|,\\s*/|\\?[^/]*=|^[A-Z]+\\s+/|\\s/");

    private RulePatterns() {}

    /** Returns a pattern for each rule, or stops start-up. */
    static List<PathPattern> parse(List<RequestRule> rules, PathPatternParser parser) {
        List<SettingFault> faults = new ArrayList<>();
        Map<RequestRule, PathPattern> parsed = new LinkedHashMap<>();
        for (RequestRule rule : rules) {
            try {
                PathPattern pattern = parser.parse(parser.initFullPathPattern(rule.path()));
                if (NOT_A_PATH.matcher(rule.path()).find()) {
                    faults.add(rule.fault(
                            "is '" + rule.path() + "', which is not one path",
                            "Write one path a rule, with no method, host or query."));
                }
                hiding(rule, pattern, parsed, parser)
                        .ifPresent(earlier -> faults.add(rule.fault(
                                "is '" + rule.path() + "', whose requests all go to the earlier rule for '"
                                        + earlier.path() + "' (" + earlier.origin() + ")",
                                "The first rule that matches wins, so move this one up, or remove it.")));
                parsed.put(rule, pattern);
            } catch (PatternParseException wrong) {
                faults.add(rule.fault(
                        "is '" + rule.path() + "', which is not a path pattern (" + wrong.getMessage() + ")",
                        "Write it as in a controller, such as /orders/** or /orders/{id}."));
            }
        }
        WrongSettingsException.throwIfAny(faults);
        return List.copyOf(parsed.values());
    }

    /** The earlier rule that takes the last of this one's methods, if they are all taken. */
    private static Optional<RequestRule> hiding(
            RequestRule rule, PathPattern pattern, Map<RequestRule, PathPattern> earlier, PathPatternParser parser) {
        Set<String> left = new HashSet<>(rule.methods());
        for (Map.Entry<RequestRule, PathPattern> other : earlier.entrySet()) {
            Set<String> taken = other.getKey().methods();
            if (covers(other.getValue(), pattern, parser)
                    && (taken.isEmpty() || (left.removeAll(taken) && left.isEmpty()))) {
                return Optional.of(other.getKey());
            }
        }
        return Optional.empty();
    }

    /** Whether every path of the second is one of the first. In doubt it says no. */
    private static boolean covers(PathPattern wide, PathPattern narrow, PathPatternParser parser) {
        String[] wider = wide.getPatternString().split("/", -1);
        String[] narrower = narrow.getPatternString().split("/", -1);
        for (int i = 0; i < wider.length; i++) {
            if (i == wider.length - 1 && THE_REST.matcher(wider[i]).matches()) {
                return true;
            }
            if (i == narrower.length || !covers(wider[i], narrower[i], parser)) {
                return false;
            }
        }
        return wider.length == narrower.length;
    }

    private static boolean covers(String wide, String narrow, PathPatternParser parser) {
        if (wide.equals(narrow) || THE_REST.matcher(narrow).matches()) {
            return wide.equals(narrow);
        }
        return (ANY_SEGMENT.matcher(wide).matches() && !narrow.isEmpty())
                || (!parser.parse("/" + narrow).hasPatternSyntax()
                        && !narrow.contains("%")
                        && parser.parse("/" + wide).matches(PathContainer.parsePath("/" + narrow)));
    }
}
