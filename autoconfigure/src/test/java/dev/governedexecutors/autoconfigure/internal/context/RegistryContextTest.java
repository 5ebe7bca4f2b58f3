package dev.governedexecutors.autoconfigure.internal.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One thread plays submitter and worker in turn, so that every call on an accessor can be seen. */
class RegistryContextTest {
    private final List<String> calls = new ArrayList<>();
    private final Scopes first = new Scopes("first");
    private final Scopes second = new Scopes("second");
    private final Scopes third = new Scopes("third");
    private final ContextRegistry registry = new ContextRegistry()
            .registerThreadLocalAccessor(first)
            .registerThreadLocalAccessor(second)
            .registerThreadLocalAccessor(third);
    private final RegistryContext context = new RegistryContext(registry);

    @Test
    void setsOnlyWhatHasAValueAndRestoresInReverse() {
        context.exit(context.enter(capturedFrom(first, third)));

        assertThat(calls).containsExactly("first set", "third set", "third restore", "first restore");
    }

    @Test
    void closesEveryScopeThatATaskLeftOpen() {
        Object entered = context.enter(capturedFrom(first));
        first.setValue("left");
        second.setValue("left");
        second.setValue("left");
        context.exit(entered);

        assertThat(first.stack).isEmpty();
        assertThat(second.stack).isEmpty();
    }

    @Test
    void hidesTheThreadsOwnValueFromATaskThatCarriesNone() {
        first.setValue("own");

        Object entered = context.enter(null);
        assertThat(first.getValue()).isNull();
        context.exit(entered);

        assertThat(first.stack).containsExactly("own");
    }

    @Test
    void anAccessorRegisteredDuringATaskKeepsTheCallersValue() {
        Scopes late = new Scopes("late");
        late.setValue("own");

        Object entered = context.enter(null);
        registry.registerThreadLocalAccessor(late);
        context.capture();
        context.exit(entered);

        assertThat(late.stack).containsExactly("own");
    }

    @Test
    void seesAnAccessorRegisteredLate() {
        context.exit(context.enter(context.capture()));
        Scopes late = new Scopes("late");
        registry.registerThreadLocalAccessor(late);

        context.enter(capturedFrom(late));

        assertThat(late.getValue()).isEqualTo("late's");
    }

    @Test
    void valuesReachTheirOwnAccessorsWhenTheRegistryChangesWhileATaskWaits() {
        Object captured = capturedFrom(first, second, third);
        Scopes replacement = new Scopes("second");
        registry.removeThreadLocalAccessor("first");
        registry.registerThreadLocalAccessor(replacement);

        context.enter(captured);

        assertThat(first.getValue()).isNull();
        assertThat(replacement.getValue()).isEqualTo("second's");
        assertThat(third.getValue()).isEqualTo("third's");
    }

    @ParameterizedTest
    @ValueSource(strings = {"get", "set", "after set"})
    void anAccessorThatThrowsOnTheWayInLeavesTheThreadAsItWas(String step) {
        Object captured = capturedFrom(first, second, third);
        second.setValue("own");
        second.failAt = step;

        assertThatThrownBy(() -> context.enter(captured)).hasMessage("second " + step);

        assertThat(first.stack).isEmpty();
        assertThat(second.stack).containsExactly("own");
        assertThat(third.stack).isEmpty();
    }

    @Test
    void accessorsThatThrowOnTheWayOutLeakNothingToTheNextTask() {
        Object entered = context.enter(capturedFrom(first, second, third));
        second.failAt = "restore";
        third.failAt = "restore";

        assertThatThrownBy(() -> context.exit(entered))
                .hasMessage("third restore")
                .hasSuppressedException(new IllegalStateException("second restore"));

        assertThat(first.stack).isEmpty();
        context.enter(null);
        assertThat(context.capture()).isNull();
    }

    @Test
    void anAccessorThatCannotClearItsValueDoesNotHoldTheThread() {
        ThreadLocal<String> stubborn = new ThreadLocal<>();
        registry.registerThreadLocalAccessor("stubborn", stubborn::get, stubborn::set, () -> {});
        Object entered = context.enter(capturedFrom(first));
        stubborn.set("for ever");

        context.exit(entered);

        assertThat(first.stack).isEmpty();
    }

    @Test
    void allocatesNothingWhenTheRealAccessorsHaveNothingToCarry() {
        ContextRegistry real = new ContextRegistry()
                .loadThreadLocalAccessors()
                .registerThreadLocalAccessor(new Slf4jThreadLocalAccessor("user"));
        assertThat(real.getThreadLocalAccessors())
                .extracting(accessor -> accessor.getClass().getSimpleName())
                .contains("ObservationThreadLocalAccessor", "SecurityContextHolderThreadLocalAccessor");
        RegistryContext idle = new RegistryContext(real);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int tasks = 100_000;
        idle.exit(idle.enter(idle.capture()));

        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < tasks; i++) {
            idle.exit(idle.enter(idle.capture()));
        }

        assertThat(threads.getCurrentThreadAllocatedBytes() - before)
                .as("under a byte a task")
                .isLessThan(tasks);
    }

    /** Captures a value from each, then leaves the thread as a clean worker. */
    private Object capturedFrom(Scopes... holders) {
        List.of(holders).forEach(holder -> holder.stack.push(holder.key + "'s"));
        Object captured = context.capture();
        List.of(holders).forEach(holder -> holder.stack.clear());
        return captured;
    }

    /** An accessor of the strict kind: each set opens a scope, and each restore closes one. */
    private final class Scopes implements ThreadLocalAccessor<String> {
        final Deque<String> stack = new ArrayDeque<>();
        final String key;
        String failAt = "";

        Scopes(String key) {
            this.key = key;
        }

        @Override
        public Object key() {
            return key;
        }

        @Override
        public String getValue() {
            reach("get");
            return "".equals(stack.peek()) ? null : stack.peek();
        }

        @Override
        public void setValue(String value) {
            reach("set");
            calls.add(key + " set");
            stack.push(value);
            reach("after set");
        }

        @Override
        public void setValue() {
            setValue("");
        }

        @Override
        public void restore(String previous) {
            restore();
        }

        @Override
        public void restore() {
            reach("restore");
            calls.add(key + " restore");
            stack.pop();
        }

        private void reach(String step) {
            if (failAt.equals(step)) {
                throw new IllegalStateException(key + " " + step);
            }
        }
    }
}
