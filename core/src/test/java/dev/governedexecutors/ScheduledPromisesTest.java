package dev.governedexecutors;

class ScheduledPromisesTest extends Promises {
    @Override
    protected PoolBuilder builder() {
        return super.builder().kind(PoolKind.SCHEDULED);
    }

    @Override
    int leastQueue() {
        return 1;
    }
}
