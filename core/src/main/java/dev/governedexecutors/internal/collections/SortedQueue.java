package dev.governedexecutors.internal.collections;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Nodes in order of a numeric key, and in order of arrival among equal keys. Not thread-safe.
 *
 * <p>It is a treap: a search tree that random weights keep balanced. Any operation takes logarithmic time, and none
 * copies or resizes anything. Adding at the end and removing a node, which is most of its work here, take constant
 * time on average.
 */
public final class SortedQueue<T> {
    private @Nullable Node<T> root;
    private @Nullable Node<T> first;
    private @Nullable Node<T> last;
    private int size;
    private int random = 1;

    /** A value's place in a queue. It can be in one queue at a time. */
    public static final class Node<T> {
        private final T value;
        private long key;
        private @Nullable Node<T> parent;
        private @Nullable Node<T> left;
        private @Nullable Node<T> right;

        /** No node weighs more than its parent. Zero while it is in no queue. */
        private int weight;

        public Node(T value, long key) {
            this.value = value;
            this.key = key;
        }

        public T value() {
            return value;
        }

        public long key() {
            return key;
        }

        public boolean isQueued() {
            return weight != 0;
        }
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public @Nullable T first() {
        return first == null ? null : first.value;
    }

    public @Nullable T last() {
        return last == null ? null : last.value;
    }

    public long firstKey(long ifEmpty) {
        return first == null ? ifEmpty : first.key;
    }

    /** The first value whose key is at least that. */
    public @Nullable T ceiling(long key) {
        T found = null;
        for (Node<T> node = root; node != null; node = node.key >= key ? node.left : node.right) {
            found = node.key >= key ? node.value : found;
        }
        return found;
    }

    /** The last value whose key is below that. */
    public @Nullable T lower(long key) {
        T found = null;
        for (Node<T> node = root; node != null; node = node.key < key ? node.right : node.left) {
            found = node.key < key ? node.value : found;
        }
        return found;
    }

    public @Nullable T after(Node<T> node) {
        Node<T> next = neighbour(node, true);
        return next == null ? null : next.value;
    }

    public void add(Node<T> node, long key) {
        node.key = key;
        add(node);
    }

    public void add(Node<T> node) {
        node.weight = nextWeight();
        size++;
        if (first == null || last == null) {
            root = node;
            first = node;
            last = node;
            return;
        }
        if (node.key >= last.key) {
            attach(last, node, true);
            last = node;
        } else {
            attachByKey(node);
            first = node.key < first.key ? node : first;
        }
        while (node.parent != null && node.parent.weight < node.weight) {
            rotateUp(node, node.parent);
        }
    }

    /** The node must be in this queue, or in none. */
    public void remove(Node<T> node) {
        if (!node.isQueued()) {
            return;
        }
        if (node == first) {
            first = neighbour(node, true);
        }
        if (node == last) {
            last = neighbour(node, false);
        }
        while (node.left != null && node.right != null) {
            rotateUp(node.left.weight > node.right.weight ? node.left : node.right, node);
        }
        replace(node, node.left != null ? node.left : node.right);
        node.parent = null;
        node.left = null;
        node.right = null;
        node.weight = 0;
        size--;
    }

    /** A xorshift generator, which never gives zero. */
    private int nextWeight() {
        random ^= random << 13;
        random ^= random >>> 17;
        random ^= random << 5;
        return random;
    }

    private void attachByKey(Node<T> node) {
        Node<T> parent = requireNonNull(root);
        for (Node<T> below; (below = child(parent, node.key >= parent.key)) != null; ) {
            parent = below;
        }
        attach(parent, node, node.key >= parent.key);
    }

    private void rotateUp(Node<T> node, Node<T> parent) {
        boolean isRight = parent.right == node;
        replace(parent, node);
        attach(parent, child(node, !isRight), isRight);
        attach(node, parent, !isRight);
    }

    private void replace(Node<T> node, @Nullable Node<T> replacement) {
        if (node.parent != null) {
            attach(node.parent, replacement, node.parent.right == node);
            return;
        }
        root = replacement;
        if (replacement != null) {
            replacement.parent = null;
        }
    }

    private void attach(Node<T> parent, @Nullable Node<T> child, boolean onRight) {
        if (onRight) {
            parent.right = child;
        } else {
            parent.left = child;
        }
        if (child != null) {
            child.parent = parent;
        }
    }

    private @Nullable Node<T> child(Node<T> node, boolean onRight) {
        return onRight ? node.right : node.left;
    }

    private @Nullable Node<T> neighbour(Node<T> from, boolean later) {
        Node<T> node = child(from, later);
        if (node != null) {
            for (Node<T> below; (below = child(node, !later)) != null; ) {
                node = below;
            }
            return node;
        }
        node = from;
        while (node.parent != null && child(node.parent, later) == node) {
            node = node.parent;
        }
        return node.parent;
    }
}
