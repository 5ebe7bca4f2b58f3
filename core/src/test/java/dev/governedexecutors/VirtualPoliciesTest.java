package dev.governedexecutors;

import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

@EnabledForJreRange(min = JRE.JAVA_21)
class VirtualPoliciesTest extends PoliciesTest {
    @Override
    protected PoolBuilder builder() {
        return super.builder().kind(PoolKind.VIRTUAL);
    }
}
