package dev.governedexecutors;

class PlatformPromisesTest extends Promises {
    @Override
    int raceRounds() {
        return 100_000;
    }
}
