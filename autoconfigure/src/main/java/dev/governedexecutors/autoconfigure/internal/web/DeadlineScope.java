package dev.governedexecutors.autoconfigure.internal.web;

import dev.governedexecutors.autoconfigure.internal.pools.RequestDeadlines;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Lends a request's deadlines to a thread for one step at a time, since an event loop serves many requests in turn. */
record DeadlineScope(RequestDeadlines.Arrival arrival) {

    void run(Runnable step) {
        RequestDeadlines.Arrival before = RequestDeadlines.swap(arrival);
        try {
            step.run();
        } finally {
            RequestDeadlines.swap(before);
        }
    }

    <T> Publisher<T> signalsOf(Publisher<T> source) {
        return subscriber -> source.subscribe(new Signals<T>(this, Operators.toCoreSubscriber(subscriber)));
    }

    /** Is its own subscription, so that no operator fuses with the source and goes around it. */
    private static final class Signals<T> implements CoreSubscriber<T>, Subscription {
        private final DeadlineScope scope;
        private final CoreSubscriber<? super T> actual;
        private Subscription upstream = Operators.emptySubscription();

        Signals(DeadlineScope scope, CoreSubscriber<? super T> actual) {
            this.scope = scope;
            this.actual = actual;
        }

        @Override
        public Context currentContext() {
            return actual.currentContext();
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            upstream = subscription;
            actual.onSubscribe(this);
        }

        @Override
        public void onNext(T value) {
            scope.run(() -> actual.onNext(value));
        }

        @Override
        public void onError(Throwable failure) {
            scope.run(() -> actual.onError(failure));
        }

        @Override
        public void onComplete() {
            scope.run(actual::onComplete);
        }

        @Override
        public void request(long count) {
            upstream.request(count);
        }

        @Override
        public void cancel() {
            upstream.cancel();
        }
    }
}
