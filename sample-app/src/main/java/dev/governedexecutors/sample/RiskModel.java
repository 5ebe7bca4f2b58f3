package dev.governedexecutors.sample;

import java.util.Arrays;
import java.util.SplittableRandom;

/** A report's CPU work: a Monte Carlo simulation of one month's trading. */
final class RiskModel {
    /** About 40 ms of one server core. */
    private static final int MONTHS = 280_000;

    private static final int TRADING_DAYS = 21;

    private RiskModel() {}

    /** The loss that 99 months in 100 stay within. The same arguments give the same result. */
    static long valueAtRisk(long holdings, double dailyVolatility) {
        SplittableRandom random = new SplittableRandom(holdings);
        double[] outcomes = new double[MONTHS];
        for (int month = 0; month < MONTHS; month++) {
            double value = (double) holdings;
            for (int day = 0; day < TRADING_DAYS; day++) {
                value *= 1 + dailyVolatility * random.nextGaussian();
            }
            outcomes[month] = value;
        }
        Arrays.sort(outcomes);
        return holdings - Math.round(outcomes[MONTHS / 100]);
    }
}
