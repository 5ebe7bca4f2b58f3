package dev.governedexecutors;

import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that a setting may have, whatever the others are. */
enum Range {
    ANY,
    SLOTS,
    THREADS,
    PLACES,
    TIME,
    POSITIVE_TIME,
    /** A positive time, or none. */
    TIME_LIMIT,
    SHARE,
    ONE_LINE;

    private static final int MOST_THREADS = 10_000;
    private static final int MOST_VIRTUAL_THREADS = 1_000_000;
    private static final int MOST_QUEUED = 10_000_000;
    private static final Duration LONGEST = Duration.ofDays(365);
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    static int mostSlots(PoolKind kind) {
        return kind == PoolKind.VIRTUAL ? MOST_VIRTUAL_THREADS : MOST_THREADS;
    }

    static boolean isOneLine(String text) {
        return !CONTROL.matcher(text).find();
    }

    /** Returns what to do instead, as a sentence, or null if the value is in range. */
    @Nullable
    String fixFor(Object value, PoolKind kind) {
        return switch (this) {
            case ANY -> null;
            case SLOTS -> between(value, 1, mostSlots(kind), "");
            case THREADS -> between(value, 0, MOST_THREADS, "");
            case PLACES -> between(value, 0, MOST_QUEUED, " There is no unbounded queue; 0 is a direct hand-off.");
            case TIME -> value.equals(Duration.ZERO) || isPositive(value) ? null : "Use a time from 0s to 365d.";
            case POSITIVE_TIME -> isPositive(value) ? null : "Use a time above 0s and up to 365d.";
            case TIME_LIMIT ->
                value.equals(PoolSettings.NONE) || isPositive(value)
                        ? null
                        : "Use a time above 0s and up to 365d, or none.";
            case SHARE -> (double) value > 0 && (double) value <= 1 ? null : "Use a share above 0% and up to 100%.";
            case ONE_LINE -> isOneLine((String) value) ? null : "Write it on one line, as plain text.";
        };
    }

    private static @Nullable String between(Object value, int least, int most, String note) {
        return (int) value >= least && (int) value <= most
                ? null
                : "Use a number from " + least + " to " + most + "." + note;
    }

    private static boolean isPositive(Object value) {
        return ((Duration) value).compareTo(Duration.ZERO) > 0 && ((Duration) value).compareTo(LONGEST) <= 0;
    }
}
