package dev.governedexecutors.engine;

import dev.governedexecutors.engine.sync.Handles;
import dev.governedexecutors.engine.sync.Padded;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The workers' end of the list that the door appends to. Guarded by the floor's lock. */
final class Inbox extends Padded {
    private static final VarHandle LATER = Handles.of(MethodHandles.lookup(), Task.class, "later", Task.class);
    private static final VarHandle RELEASED = Handles.of(MethodHandles.lookup(), Inbox.class, "released", long.class);

    private Task head;
    private long taken;

    /** Tasks appended, less this, is what the pool holds. The door reads it without the floor's lock. */
    @SuppressWarnings("unused")
    private long released;

    Inbox(Task head) {
        this.head = head;
    }

    boolean isEmpty() {
        return head.later == null;
    }

    long taken() {
        return taken;
    }

    @Nullable
    Task poll() {
        Task task = head.later;
        if (task != null) {
            // A future that someone keeps must not keep every task that came after its own.
            LATER.set(head, (Task) null);
            head = task;
            taken++;
        }
        return task;
    }

    /** Tells the door how many tasks the floor holds. A stale value only sends a producer the slow way. */
    void publish(int held) {
        RELEASED.setOpaque(this, taken - held);
    }

    long released() {
        return (long) RELEASED.getOpaque(this);
    }
}
