package dev.governedexecutors.internal.queue;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.collections.SortedQueue;
import dev.governedexecutors.internal.concurrent.Mutex;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Gives equal keys the same {@link KeyQueue}, for as long as some entry has that key.
 *
 * <p>A submitter finds the candidates by hash under the lock of one stripe, and compares each after releasing that lock.
 * It holds a reference to the candidate meanwhile, so the search can go on from there. An {@code equals} that is slow, or a
 * hash that collides, therefore delays that submitter alone.
 */
public final class KeyTable {
    private static final int STRIPE_BITS = 5;

    private final AtomicReferenceArray<@Nullable Stripe> stripes = new AtomicReferenceArray<>(1 << STRIPE_BITS);

    /** Keys whose stripe was locked when they were released. Guarded by the limiter's lock. */
    private final LinkedQueue<Handle> unreleased = new LinkedQueue<>();

    /** A key's place in the table. */
    static final class Handle extends LinkedQueue.Node<Handle> {
        private final Key key;
        private final Stripe stripe;
        private final SortedQueue.Node<Handle> node;
        private final KeyQueue queue = new KeyQueue(this);

        @GuardedBy("stripe")
        private int references;

        /** Guarded by the limiter's lock. */
        private int pendingReleases;

        private Handle(Key key, Stripe stripe) {
            this.key = key;
            this.stripe = stripe;
            this.node = new SortedQueue.Node<>(this, key.hash());
        }
    }

    @SuppressWarnings("GuardedBy") // It cannot tell that a handle's stripe is this one.
    private static final class Stripe extends Mutex {
        @GuardedBy("this")
        private final SortedQueue<Handle> byHash = new SortedQueue<>();

        /** Moves a reference from one candidate to the next. If there is none, it adds the key itself. */
        Handle nextCandidate(@Nullable Handle previous, Key key) {
            lock();
            try {
                Handle next = previous == null ? byHash.ceiling(key.hash()) : byHash.after(previous.node);
                if (previous != null) {
                    release(previous, 1);
                }
                if (next == null || next.key.hash() != key.hash()) {
                    next = new Handle(key, this);
                    byHash.add(next.node);
                }
                next.references++;
                return next;
            } finally {
                unlock();
            }
        }

        boolean tryRelease(Handle handle, int references) {
            if (!tryLock()) {
                return false;
            }
            try {
                release(handle, references);
                return true;
            } finally {
                unlock();
            }
        }

        @GuardedBy("this")
        private void release(Handle handle, int references) {
            handle.references -= references;
            if (handle.references == 0) {
                byHash.remove(handle.node);
            }
        }
    }

    /** On the submitter, with no lock held. {@link WaitQueue#leave} undoes it. */
    public void acquire(QueueEntry entry) {
        Position position = requireNonNull(entry.position());
        Key key = requireNonNull(position.options().key());
        Stripe stripe = stripeOf(key);
        Handle candidate = null;
        do {
            candidate = stripe.nextCandidate(candidate, key);
        } while (!key.matches(candidate.key));
        position.setKeyQueue(candidate.queue);
    }

    private Stripe stripeOf(Key key) {
        int index = (key.hash() * 0x9E3779B9) >>> (Integer.SIZE - STRIPE_BITS);
        if (stripes.get(index) == null) {
            stripes.compareAndSet(index, null, new Stripe());
        }
        return requireNonNull(stripes.get(index));
    }

    /** Under the limiter's lock, whose holder may be the shared timer. So it never waits for the stripe. */
    void release(Handle handle) {
        if (!handle.stripe.tryRelease(handle, 1) && handle.pendingReleases++ == 0) {
            unreleased.add(handle);
        }
        retryReleases(2);
    }

    /** Under the limiter's lock: tries that many of the releases that were put off. Returns whether any are left. */
    public boolean retryReleases(int most) {
        Handle handle;
        for (int i = 0; i < most && (handle = unreleased.first()) != null; i++) {
            if (!handle.stripe.tryRelease(handle, handle.pendingReleases)) {
                break;
            }
            handle.pendingReleases = 0;
            unreleased.remove(handle);
        }
        return !unreleased.isEmpty();
    }
}
