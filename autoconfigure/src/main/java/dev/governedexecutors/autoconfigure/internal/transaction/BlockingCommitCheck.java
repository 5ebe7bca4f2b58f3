package dev.governedexecutors.autoconfigure.internal.transaction;

import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Asks the pools before the commit of a transaction that is bound to a thread. */
record BlockingCommitCheck(PendingEvents events) implements TransactionSynchronization {
    /** Those of this thread's transaction, or null if it has none. */
    static @Nullable PendingEvents pendingEvents() {
        if (!TransactionSynchronizationManager.isSynchronizationActive()
                || !TransactionSynchronizationManager.isActualTransactionActive()) {
            return null;
        }
        if (TransactionSynchronizationManager.getResource(PendingEvents.KEY) instanceof PendingEvents known) {
            return known;
        }
        BlockingCommitCheck check = new BlockingCommitCheck(new PendingEvents());
        TransactionSynchronizationManager.registerSynchronization(check);
        check.resume();
        return check.events();
    }

    @Override
    public void suspend() {
        TransactionSynchronizationManager.unbindResourceIfPossible(PendingEvents.KEY);
    }

    @Override
    public void resume() {
        suspend();
        TransactionSynchronizationManager.bindResource(PendingEvents.KEY, events);
    }

    @Override
    public void beforeCommit(boolean readOnly) {
        events.beforeCommit();
    }

    @Override
    public void beforeCompletion() {
        suspend();
    }

    /** For one that an event from {@code afterCommit} registered, too late for the others. */
    @Override
    public void afterCompletion(int status) {
        suspend();
    }

    /** First, so that a listener's own transaction does not find these events still bound. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
