package dev.governedexecutors.autoconfigure.internal.transaction;

import dev.governedexecutors.spi.HostedPool;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.context.ApplicationEvent;

/** One transaction's events, for the listeners on pools that will get them if it commits. */
final class PendingEvents {
    /** What a transaction keeps this under, among its resources. */
    static final Object KEY = PendingEvents.class;

    private record Pending(ListenerAdmission listener, ApplicationEvent event) {}

    private final Queue<Pending> events = new ConcurrentLinkedQueue<>();

    void add(ListenerAdmission listener, ApplicationEvent event) {
        events.add(new Pending(listener, event));
    }

    /** Asks each pool once, so that a large transaction is no likelier to be refused. A refusal rolls it back. */
    void beforeCommit() {
        Set<HostedPool> asked = new HashSet<>();
        for (Pending pending; (pending = events.poll()) != null; ) {
            HostedPool pool = pending.listener().poolToAsk(pending.event());
            if (pool != null) {
                if (asked.add(pool)) {
                    pool.requireRoom();
                }
                pending.listener().agreeTo(pending.event());
            }
        }
    }
}
