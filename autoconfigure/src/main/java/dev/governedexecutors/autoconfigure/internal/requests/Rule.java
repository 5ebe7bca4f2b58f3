package dev.governedexecutors.autoconfigure.internal.requests;

import dev.governedexecutors.PoolView;
import dev.governedexecutors.spi.HostedPool;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.pattern.PathPattern;

/**
 * A request rule, ready to match.
 *
 * @param methods empty for all
 * @param limit null if its requests are not limited
 */
record Rule(
        PathPattern pattern, Set<String> methods, @Nullable Limit limit) {
    /** A longer name is cut, so that a header cannot make the queue's memory grow. */
    private static final int LONGEST_TENANT = 128;

    /** @param view the pool, at the rule's priority */
    record Limit(HostedPool pool, PoolView view, @Nullable String tenantHeader) {
        PoolView viewFor(Function<String, @Nullable String> valueOfHeader) {
            String tenant = tenantHeader == null ? null : valueOfHeader.apply(tenantHeader);
            return tenant == null || tenant.isBlank()
                    ? view
                    : view.withTenant(tenant.substring(0, Math.min(tenant.length(), LONGEST_TENANT)));
        }
    }

    boolean takes(String method) {
        return methods.isEmpty() || methods.contains(method);
    }
}
