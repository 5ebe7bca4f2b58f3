package dev.governedexecutors.engine;

/** Keeps a subclass's fields off the cache line of whatever object lies before it. */
@SuppressWarnings("unused")
abstract class Padded {
    private int gap;
    private long p1, p2, p3, p4, p5, p6, p7;
}
