package dev.governedexecutors;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;

/** Writes values the way people write them in settings. */
final class Words {
    private Words() {}

    static String kebab(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static String of(Object value) {
        if (value instanceof Double share && Double.isFinite(share)) {
            return BigDecimal.valueOf(share)
                            .movePointRight(2)
                            .stripTrailingZeros()
                            .toPlainString() + "%";
        }
        if (!(value instanceof Duration time)) {
            return value.toString();
        }
        if (time.equals(PoolSettings.NONE)) {
            return "none";
        }
        int fraction = time.toNanosPart();
        if (fraction == 0) {
            return time.toSeconds() + "s";
        }
        return fraction % 1_000_000 == 0 && time.abs().toDays() < 1 ? time.toMillis() + "ms" : time.toString();
    }
}
