package dev.governedexecutors.autoconfigure.internal.refresh;

import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.Setting;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.settings.DeclaredPool;
import dev.governedexecutors.autoconfigure.internal.settings.RequestRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The properties in which fresh declarations differ from the running application, and that only a restart can change. */
final class Restarts {
    private final Declarations fresh;
    private final List<String> lines = new ArrayList<>();

    Restarts(Declarations started, Declarations fresh) {
        this.fresh = fresh;
        compare("executors.default-pool", started, fresh, Declarations::defaultPool);
        compare("executors.default-scheduler", started, fresh, Declarations::defaultScheduler);
        compare("executors.endpoint.writable", started, fresh, Declarations::endpointIsWritable);
        compare("executors.enabled", started, fresh, Declarations::enabled);
        compare("executors.observe", started, fresh, Declarations::observes);
        compare("executors.ungoverned", started, fresh, Declarations::ungoverned);
        compare("executors.inline", started, fresh, Declarations::inline);
        compare(
                "executors.requests",
                started,
                fresh,
                all -> all.requests().stream().map(RequestRule::meaning).toList());
        started.pools().forEach((name, before) -> {
            DeclaredPool after = fresh.pools().get(name);
            if (after == null) {
                add(before.property(), "was removed, but the pool still runs");
            } else {
                compare(after.property("task-decorators"), before, after, DeclaredPool::taskDecorators);
                compare(after.property("deadline-header"), before, after, DeclaredPool::deadlineHeader);
            }
        });
        fresh.pools().forEach((name, after) -> {
            if (!started.pools().containsKey(name)) {
                add(after.property(), "was added, but the pool does not run yet");
            }
        });
    }

    void compare(DeclaredPool pool, PoolSettings inForce, PoolSettings declared) {
        if (inForce.kind() != declared.kind()) {
            add(
                    pool.property(Setting.KIND.key()),
                    "is now " + declared.kind() + ", so the pool keeps all its settings");
            return;
        }
        for (Setting setting : Setting.values()) {
            if (!setting.isLive(inForce.kind())) {
                compare(pool.property(setting.key()), inForce, declared, settings -> settings.get(setting));
            }
        }
    }

    private <T> void compare(String property, T before, T after, Function<T, @Nullable Object> value) {
        if (!Objects.equals(value.apply(before), value.apply(after))) {
            add(property, "has changed, but keeps its old value");
        }
    }

    private void add(String property, String problem) {
        lines.add(fresh.fault(property, problem, "Restart the application to apply it.")
                .toString());
    }

    List<String> lines() {
        return lines.stream().distinct().toList();
    }
}
