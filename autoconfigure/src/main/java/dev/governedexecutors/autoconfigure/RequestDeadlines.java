package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.PoolView;
import dev.governedexecutors.autoconfigure.settings.Declarations;
import dev.governedexecutors.autoconfigure.settings.DeclaredPool;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The deadlines of the request that a thread is serving. The web filters set them; applications do not need this. They
 * are not registered with context-propagation, so no task inherits them.
 */
public final class RequestDeadlines {
    /** The request attribute that holds the {@link Arrival}. */
    public static final String ATTRIBUTE = Arrival.class.getName();

    // Few enough digits that no value overflows.
    private static final Pattern TIME = Pattern.compile("([0-9]{1,10})\\h*(ms|s)?", Pattern.CASE_INSENSITIVE);
    private static final Duration LONGEST = Duration.ofDays(365);

    private final List<String> headers;

    @SuppressWarnings("ThreadLocalUsage") // Each application context has its own headers.
    private final ThreadLocal<@Nullable Arrival> current = new ThreadLocal<>();

    /** When a request arrived, by {@link System#nanoTime()}, and the time that each of its headers allows. */
    public record Arrival(long nanos, Map<String, Duration> allowed) {}

    RequestDeadlines(Declarations declarations) {
        headers = declarations.pools().values().stream()
                .map(DeclaredPool::deadlineHeader)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** Whether any pool has a {@code deadline-header}. */
    public boolean inUse() {
        return !headers.isEmpty();
    }

    /** Reads a request that arrives now. A value that is not a usable time is ignored. */
    public Arrival arrive(Function<String, @Nullable String> valueOfHeader) {
        long now = System.nanoTime();
        Map<String, Duration> allowed = new HashMap<>();
        for (String header : headers) {
            Matcher time = TIME.matcher(
                    Objects.requireNonNullElse(valueOfHeader.apply(header), "").strip());
            if (time.matches()) {
                long amount = Long.parseLong(time.group(1));
                Duration value =
                        "s".equalsIgnoreCase(time.group(2)) ? Duration.ofSeconds(amount) : Duration.ofMillis(amount);
                if (value.compareTo(LONGEST) <= 0) {
                    allowed.put(header, value);
                }
            }
        }
        return new Arrival(now, allowed);
    }

    /** Makes that this thread's request, or none. Returns the one before, which the caller must put back. */
    public @Nullable Arrival swap(@Nullable Arrival arrival) {
        Arrival before = current.get();
        current.set(arrival);
        return before;
    }

    /** The view with what is left of the request's time, if that header gave any. */
    static PoolView shorten(PoolView view, @Nullable Arrival arrival, @Nullable String header) {
        if (arrival == null || header == null) {
            return view;
        }
        Duration allowed = arrival.allowed().get(header);
        return allowed == null ? view : view.withDeadline(allowed.minusNanos(System.nanoTime() - arrival.nanos()));
    }
}
