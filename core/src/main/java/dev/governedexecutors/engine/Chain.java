package dev.governedexecutors.engine;

import org.jspecify.annotations.Nullable;

/** A queue from which any element leaves in constant time, by the link that adding it gave. */
final class Chain<T> {
    private final Link<T> ends = new Link<>(null);
    private int size;

    static final class Link<T> {
        private final @Nullable T value;
        private Link<T> prev = this;
        private Link<T> next = this;

        private Link(@Nullable T value) {
            this.value = value;
        }
    }

    int size() {
        return size;
    }

    @Nullable
    T first() {
        return ends.next.value;
    }

    Link<T> add(T value) {
        Link<T> link = new Link<>(value);
        link.prev = ends.prev;
        link.next = ends;
        ends.prev.next = link;
        ends.prev = link;
        size++;
        return link;
    }

    /** Does nothing with null, which stands for "not in this chain". */
    void remove(@Nullable Link<T> link) {
        if (link != null) {
            link.prev.next = link.next;
            link.next.prev = link.prev;
            size--;
        }
    }
}
