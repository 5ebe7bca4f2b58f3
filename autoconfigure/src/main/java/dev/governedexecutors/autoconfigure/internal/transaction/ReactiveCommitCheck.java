package dev.governedexecutors.autoconfigure.internal.transaction;

import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/** Asks the pools before the commit of a reactive transaction. */
record ReactiveCommitCheck(PendingEvents events, TransactionSynchronizationManager transaction)
        implements TransactionSynchronization {
    /** Those of that context's transaction, or null if it has none. */
    static @Nullable PendingEvents pendingEvents(TransactionContext context) {
        TransactionSynchronizationManager transaction = new TransactionSynchronizationManager(context);
        if (!transaction.isSynchronizationActive() || !transaction.isActualTransactionActive()) {
            return null;
        }
        if (transaction.getResource(PendingEvents.KEY) instanceof PendingEvents known) {
            return known;
        }
        PendingEvents events = new PendingEvents();
        transaction.bindResource(PendingEvents.KEY, events);
        transaction.registerSynchronization(new ReactiveCommitCheck(events, transaction));
        return events;
    }

    @Override
    public Mono<Void> beforeCommit(boolean readOnly) {
        return Mono.fromRunnable(events::beforeCommit);
    }

    @Override
    public Mono<Void> suspend() {
        return Mono.fromRunnable(() -> transaction.unbindResourceIfPossible(PendingEvents.KEY));
    }

    @Override
    public Mono<Void> resume() {
        return suspend().then(Mono.fromRunnable(() -> transaction.bindResource(PendingEvents.KEY, events)));
    }

    @Override
    public Mono<Void> afterCompletion(int status) {
        return suspend();
    }
}
