package dev.governedexecutors.internal.concurrent;

import dev.governedexecutors.internal.logging.Log;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Collects, under a lock, what must be done after it. */
public final class DeferredActions {
    private final BackgroundThreads background;

    // Two lists, since callbacks may block and so go last.
    private @Nullable Action first;
    private @Nullable Action last;
    private @Nullable Action firstCallback;
    private @Nullable Action lastCallback;
    private int callbacks;

    public DeferredActions(BackgroundThreads background) {
        this.background = background;
    }

    public void add(Action.Kind kind, Runnable body) {
        add(new Action(kind, body));
    }

    public void log(Consumer<Logger> line) {
        add(Action.Kind.CALLBACK, () -> Log.write(line));
    }

    /** Allocates nothing. */
    public void add(Action action) {
        if (action.kind() == Action.Kind.CALLBACK) {
            firstCallback = link(firstCallback, lastCallback, action);
            lastCallback = action;
            callbacks++;
        } else {
            first = link(first, last, action);
            last = action;
        }
    }

    private static Action link(@Nullable Action head, @Nullable Action tail, Action action) {
        if (head == null || tail == null) {
            return action;
        }
        tail.setNext(action);
        return head;
    }

    /** The callbacks that background threads have yet to finish. */
    public long backlog() {
        return background.callbacks().pending();
    }

    /** Whether some callback is still to be finished by another thread than that caller's. */
    public boolean hasBackgroundCallbacks(Caller caller) {
        return (callbacks > 0 && caller != Caller.USER) || backlog() > 0;
    }

    /** Returns the first of the actions collected so far, for {@link BackgroundThreads#run}. */
    public @Nullable Action take(Caller caller) {
        if (first == null && firstCallback == null) {
            return null;
        }
        if (caller != Caller.USER) {
            // Counted before the lock is released, so that the pool never looks idle in between.
            background.callbacks().reserve(callbacks);
        }
        Action all = firstCallback == null ? first : link(first, last, firstCallback);
        first = null;
        last = null;
        firstCallback = null;
        lastCallback = null;
        callbacks = 0;
        return all;
    }
}
