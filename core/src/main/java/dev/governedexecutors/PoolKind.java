package dev.governedexecutors;

/** What a pool runs its tasks on. */
public enum PoolKind {
    /** Platform threads, reused from task to task. */
    PLATFORM;

    /** The name as written in settings. */
    @Override
    public String toString() {
        return Words.kebab(this);
    }
}
