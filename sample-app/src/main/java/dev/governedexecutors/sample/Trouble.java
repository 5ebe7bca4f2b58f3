package dev.governedexecutors.sample;

/** One staged incident, from its start to its end. Its methods are never called at the same time. */
interface Trouble {

    /** Called ten times a second while the trouble lasts. */
    void tick();

    /** Undoes whatever outlasts a tick. */
    default void end() {}
}
