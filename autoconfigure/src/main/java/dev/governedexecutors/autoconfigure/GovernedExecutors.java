package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolBuilder;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The pools of one application context. Metrics, the endpoint and the drain find them here, whatever wraps a bean. Inject
 * it; applications do not extend it.
 */
public abstract class GovernedExecutors {
    /** For the starter. */
    protected GovernedExecutors() {}

    /**
     * Starts to describe a pool that is governed like a declared one: it has {@code executors.defaults}, the context
     * and the decorators, and joins the metrics, the endpoint and the drain until it terminates. Its {@code build()}
     * throws an {@link IllegalArgumentException} if the name is in use.
     */
    public abstract PoolBuilder builder(String name);

    /** Every pool, in order of name. */
    public abstract List<GovernedExecutor> pools();

    /** The pool of that name. */
    public abstract Optional<GovernedExecutor> find(String name);

    /**
     * For integrations: tells of each pool once, those there are now and those that come later, and of each that leaves
     * before another takes its name. Neither callback may block.
     */
    public abstract void watch(Consumer<GovernedExecutor> added, Consumer<GovernedExecutor> removed);

    /**
     * Adds a pool that was built elsewhere to the metrics, the endpoint and the drain, unless it is here already.
     *
     * @throws IllegalArgumentException if another pool has its name
     */
    public abstract void register(GovernedExecutor pool);
}
