package dev.governedexecutors.internal.executor;

import java.util.SplittableRandom;

/** How the run times of simulated tasks vary. Each has a mean of 1. */
enum TaskTimes {
    FIXED,
    LOG_NORMAL,
    TWO_PEAKED;

    double draw(SplittableRandom random) {
        return switch (this) {
            case FIXED -> 1;
            case LOG_NORMAL -> Math.exp(0.8 * random.nextGaussian() - 0.32);
            case TWO_PEAKED -> random.nextInt(10) == 0 ? 7 : 1 / 3.0;
        };
    }
}
