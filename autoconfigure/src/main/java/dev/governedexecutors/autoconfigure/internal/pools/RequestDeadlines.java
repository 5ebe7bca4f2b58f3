package dev.governedexecutors.autoconfigure.internal.pools;

import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.settings.DeclaredPool;
import dev.governedexecutors.spi.ThreadContext;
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
 * The deadlines of the request that a thread is serving. The web filters set them. No task or stage inherits
 * them.
 */
public final class RequestDeadlines {
    /** The request attribute that holds the {@link Arrival}. */
    public static final String ATTRIBUTE = Arrival.class.getName();

    // Few enough digits that no value overflows.
    private static final Pattern TIME = Pattern.compile("([0-9]{1,10})\\h*(ms|s)?", Pattern.CASE_INSENSITIVE);
    private static final Duration LONGEST = Duration.ofDays(365);

    /** Static, since the filter of a child context may serve the pools of its parent. */
    private static final ThreadLocal<@Nullable Arrival> CURRENT = new ThreadLocal<>();

    /** Hides the request from a task or a stage that its thread happens to run. */
    static final ThreadContext HIDDEN = new ThreadContext() {
        @Override
        public @Nullable Object capture() {
            return null;
        }

        @Override
        public @Nullable Object enter(@Nullable Object captured) {
            return swap(null);
        }

        @Override
        public void exit(@Nullable Object entered) {
            swap((Arrival) entered);
        }
    };

    private final List<String> headers;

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
    public static @Nullable Arrival swap(@Nullable Arrival arrival) {
        Arrival before = CURRENT.get();
        CURRENT.set(arrival);
        return before;
    }

    /** What is left of the time that this header gave this thread's request, if it gave any. */
    static @Nullable Duration timeLeft(String header) {
        Arrival arrival = CURRENT.get();
        Duration allowed = arrival == null ? null : arrival.allowed().get(header);
        return arrival == null || allowed == null ? null : allowed.minusNanos(System.nanoTime() - arrival.nanos());
    }
}
