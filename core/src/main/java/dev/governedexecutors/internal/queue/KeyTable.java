package dev.governedexecutors.internal.queue;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.collections.SortedQueue;
import dev.governedexecutors.internal.concurrent.Mutex;
import dev.governedexecutors.internal.concurrent.StackReserve;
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
    private static final int MOST_PENDING = 2_048;

    private final AtomicReferenceArray<@Nullable Stripe> stripes = new AtomicReferenceArray<>(1 << STRIPE_BITS);

    /** The keys with releases that the table has yet to hear of, oldest first. Guarded by the limiter's lock. */
    private final LinkedQueue<KeyQueue> released = new LinkedQueue<>();

    /** A key's place in the table. */
    static final class Handle {
        private final Key key;
        private final Stripe stripe;
        private final SortedQueue.Node<Handle> node;
        private final KeyQueue queue = new KeyQueue(this);

        @GuardedBy("stripe")
        private int references;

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
        StackReserve.requireSmall(key.hash());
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

    /** Under the limiter's lock. The table hears of it later, so that a key in steady use stays, and stays on the producers' cores. */
    void release(KeyQueue key) {
        if (key.addPendingRelease() == 1) {
            released.add(key);
            if (released.size() > MOST_PENDING) {
                applyReleases(2);
            }
        }
    }

    /** Under the limiter's lock: forgets the keys that are no longer in use. Returns whether some must be looked at again. */
    public boolean applyReleases() {
        applyReleases(MOST_PENDING);
        return !released.isEmpty();
    }

    /** The caller may be the shared timer, so it never waits for a stripe. */
    private void applyReleases(int most) {
        KeyQueue key;
        for (int i = 0; i < most && (key = released.first()) != null; i++) {
            if (!key.handle().stripe.tryRelease(key.handle(), key.pendingReleases())) {
                return;
            }
            key.clearPendingReleases();
            released.remove(key);
        }
    }
}
