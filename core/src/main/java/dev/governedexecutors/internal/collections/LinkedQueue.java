package dev.governedexecutors.internal.collections;

import org.jspecify.annotations.Nullable;

/** A doubly linked queue from which any element leaves in constant time. Not thread-safe. */
public final class LinkedQueue<E extends LinkedQueue.Node<E>> {
    private @Nullable E first;
    private @Nullable E last;
    private int size;

    /** An element. It can be in one queue at a time. */
    public abstract static class Node<E extends Node<E>> {
        private @Nullable E previous;
        private @Nullable E next;
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return first == null;
    }

    public @Nullable E first() {
        return first;
    }

    public @Nullable E last() {
        return last;
    }

    public @Nullable E after(E element) {
        return links(element).next;
    }

    public void add(E element) {
        E tail = last;
        if (tail == null) {
            first = element;
        } else {
            links(tail).next = element;
            links(element).previous = tail;
        }
        last = element;
        size++;
    }

    /** The element must be in this queue. */
    public void remove(E element) {
        Node<E> node = element;
        E before = node.previous;
        E behind = node.next;
        if (before == null) {
            first = behind;
        } else {
            links(before).next = behind;
            node.previous = null;
        }
        if (behind == null) {
            last = before;
        } else {
            links(behind).previous = before;
            node.next = null;
        }
        size--;
    }

    private Node<E> links(E element) {
        return element;
    }
}
