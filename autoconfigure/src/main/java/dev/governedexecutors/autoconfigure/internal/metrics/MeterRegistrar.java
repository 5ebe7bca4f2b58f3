package dev.governedexecutors.autoconfigure.internal.metrics;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.noop.NoopMeter;
import io.micrometer.core.instrument.push.PushMeterRegistry;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Registers meters in one registry, beside those that other executors have there. */
final class MeterRegistrar {
    private static final Logger log = LoggerFactory.getLogger(MeterRegistrar.class);

    private final MeterRegistry registry;

    // A registry calls its listeners on the registering thread.
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<@Nullable Attempt> attempt = new ThreadLocal<>();

    /** What the registries have said during one registration. */
    static final class Attempt {
        private final Set<Meter> made = new HashSet<>();
        private final Set<String> missingTags = new TreeSet<>();
        private @Nullable String failure;

        /** Whether the registration made this meter, and was not handed one that another executor has. */
        boolean made(Meter meter) {
            return made.contains(meter);
        }
    }

    MeterRegistrar(MeterRegistry registry) {
        this.registry = registry;
        registry.config().onMeterAdded(meter -> ifOurs(current -> current.made.add(meter)));
        withMembers()
                .forEach(member -> member.config()
                        .onMeterRegistrationFailed((id, reason) -> ifOurs(current -> {
                            current.failure = reason;
                            member.find(id.getName()).meters().stream()
                                    .flatMap(other -> other.getId().getTags().stream())
                                    .map(Tag::getKey)
                                    .filter(key -> id.getTag(key) == null)
                                    .forEach(current.missingTags::add);
                        })));
    }

    private void ifOurs(Consumer<Attempt> action) {
        Attempt current = attempt.get();
        if (current != null) {
            action.accept(current);
        }
    }

    private Stream<MeterRegistry> withMembers() {
        return registry instanceof CompositeMeterRegistry composite
                ? Stream.concat(Stream.of(registry), composite.getRegistries().stream())
                : Stream.of(registry);
    }

    MeterRegistry registry() {
        return registry;
    }

    /** Whether the values are sent at intervals, and not read from outside. */
    boolean pushes() {
        return withMembers().anyMatch(PushMeterRegistry.class::isInstance);
    }

    /**
     * Returns the meter, unless it is another executor's. Before Micrometer 1.16, Prometheus hides a meter whose tags are
     * not those of the first meter of its name, so ours then takes the tags that it lacks.
     */
    Optional<Meter> register(Tags tags, BiFunction<Tags, Attempt, Meter> registration) {
        Attempt first = new Attempt();
        Meter meter = run(first, tags, registration);
        if (first.missingTags.isEmpty() || !first.made(meter)) {
            return keep(meter, first);
        }
        registry.remove(meter);
        Attempt second = new Attempt();
        Tags more = Tags.of(
                first.missingTags.stream().map(key -> Tag.of(key, "none")).toList());
        return keep(run(second, tags.and(more), registration), second);
    }

    private Meter run(Attempt current, Tags tags, BiFunction<Tags, Attempt, Meter> registration) {
        attempt.set(current);
        try {
            return registration.apply(tags, current);
        } finally {
            attempt.remove();
        }
    }

    private static Optional<Meter> keep(Meter meter, Attempt attempt) {
        String pool = meter.getId().getTag("name");
        if (attempt.failure != null) {
            log.warn("Pool '{}' lacks the meter {}. {}", pool, meter.getId().getName(), attempt.failure);
        } else if (!attempt.made(meter) && !(meter instanceof NoopMeter)) {
            log.warn(
                    "Pool '{}' lacks the meter {}, which another executor has under that name.",
                    pool,
                    meter.getId().getName());
        }
        return Optional.of(meter).filter(attempt::made);
    }
}
