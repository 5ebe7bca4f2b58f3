package dev.governedexecutors.autoconfigure.internal.requests;

import dev.governedexecutors.autoconfigure.internal.pools.PoolRegistry;
import dev.governedexecutors.autoconfigure.internal.settings.RequestRule;
import dev.governedexecutors.spi.HostedPool;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/** The rules in force. They are put together once the beans exist, and before the server takes requests. */
final class RequestRules implements SmartInitializingSingleton {
    private final List<RequestRule> declared;
    private final PoolRegistry registry;
    private final Supplier<PathPatternParser> controllersParser;
    private final Supplier<Stream<String>> exemptPaths;
    private volatile List<Rule> rules = List.of();

    RequestRules(
            List<RequestRule> declared,
            PoolRegistry registry,
            Supplier<PathPatternParser> controllersParser,
            Supplier<Stream<String>> exemptPaths) {
        this.declared = declared;
        this.registry = registry;
        this.controllersParser = controllersParser;
        this.exemptPaths = exemptPaths;
    }

    boolean isEmpty() {
        return declared.isEmpty();
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (isEmpty()) {
            return;
        }
        PathPatternParser parser = controllersParser.get();
        List<PathPattern> patterns = RulePatterns.parse(declared, parser);
        rules = Stream.concat(
                        exemptPaths.get().map(path -> new Rule(parser.parse(path), Set.of(), null)),
                        IntStream.range(0, declared.size()).mapToObj(i -> rule(declared.get(i), patterns.get(i))))
                .toList();
    }

    private Rule rule(RequestRule rule, PathPattern pattern) {
        // A pool that a test has replaced with a mock limits nothing.
        HostedPool pool = rule.pool() == null ? null : registry.hostedPool(rule.pool());
        return new Rule(
                pattern,
                rule.methods(),
                pool == null ? null : new Rule.Limit(pool, pool.withPriority(rule.priority()), rule.tenantHeader()));
    }

    /**
     * The limit of the first rule that matches, if it has one.
     *
     * @param withinServlet the same path as controllers see it, if their servlet has a prefix
     */
    Rule.@Nullable Limit limitFor(String method, PathContainer path, @Nullable PathContainer withinServlet) {
        for (Rule rule : rules) {
            if (rule.takes(method)
                    && (rule.pattern().matches(path)
                            || (withinServlet != null && rule.pattern().matches(withinServlet)))) {
                return rule.limit();
            }
        }
        return null;
    }
}
