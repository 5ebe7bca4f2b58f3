package dev.governedexecutors.internal.concurrent;

/** Keeps a subclass's fields off the cache line of whatever object lies before it. */
@SuppressWarnings("unused")
public abstract class Padded {
    private int gap;
    private long p1, p2, p3, p4, p5, p6, p7;
}
