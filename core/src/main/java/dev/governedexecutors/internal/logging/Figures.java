package dev.governedexecutors.internal.logging;

import java.math.BigDecimal;
import java.math.MathContext;

/** Writes figures for messages. */
public final class Figures {
    private Figures() {}

    /** Three significant digits: "800 ms", "3.14 s". */
    public static String time(long nanos) {
        boolean seconds = Math.abs(nanos) >= 999_500_000;
        return BigDecimal.valueOf(nanos, seconds ? 9 : 6)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString()
                + (seconds ? " s" : " ms");
    }
}
