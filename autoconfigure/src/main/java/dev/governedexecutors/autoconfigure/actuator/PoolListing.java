package dev.governedexecutors.autoconfigure.actuator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSnapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.springframework.boot.json.JsonWriter;

/**
 * The list as JSON text, for a page or a script that polls it. Of many pools most are as they were a moment ago, so each
 * keeps its text until its snapshot changes.
 */
final class PoolListing {
    private static final JsonWriter<Object> JSON = JsonWriter.standard();

    private record Listed(PoolSnapshot snapshot, String member) {}

    private volatile Map<String, Listed> last = Map.of();

    byte[] write(List<GovernedExecutor> pools, Map<String, Object> ungoverned) {
        Map<String, Listed> before = last;
        Map<String, Listed> now = new HashMap<>(2 * pools.size());
        StringJoiner body =
                new StringJoiner(",", "{\"pools\":{", "},\"ungoverned\":" + JSON.writeToString(ungoverned) + "}");
        for (GovernedExecutor pool : pools) {
            PoolSnapshot snapshot = pool.snapshot();
            Listed listed = before.get(pool.name());
            if (listed == null || !listed.snapshot().equals(snapshot)) {
                listed = new Listed(
                        snapshot,
                        JSON.writeToString(pool.name()) + ":" + JSON.writeToString(PoolReport.summary(snapshot)));
            }
            now.put(pool.name(), listed);
            body.add(listed.member());
        }
        last = now;
        return body.toString().getBytes(UTF_8);
    }
}
