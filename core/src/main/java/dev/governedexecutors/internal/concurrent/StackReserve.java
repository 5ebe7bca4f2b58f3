package dev.governedexecutors.internal.concurrent;

/**
 * A runaway recursion that submits tasks overflows its stack at its deepest point, which is inside the pool. Using up
 * some stack first makes that happen before a lock is taken, and not halfway through a change.
 */
public final class StackReserve {
    private static final int FRAMES = 40;
    private static final int FEW_FRAMES = 14;

    private StackReserve() {}

    /** Throws {@link StackOverflowError} unless a few kilobytes are left. */
    public static void require(long anyValue) {
        long unused = descend(FRAMES, anyValue, anyValue + 1, anyValue + 2, anyValue + 3, anyValue + 4, anyValue + 5);
    }

    /** Likewise, for a change that is only a few calls deep. */
    public static void requireSmall(long anyValue) {
        long unused =
                descend(FEW_FRAMES, anyValue, anyValue + 1, anyValue + 2, anyValue + 3, anyValue + 4, anyValue + 5);
    }

    /** Each value may be needed after the call, so a compiler must keep it in the frame. It never is, which saves the time. */
    private static long descend(int frames, long a, long b, long c, long d, long e, long f) {
        return frames == 0 || descend(frames - 1, a, b, c, d, e, f) == 0 ? 0 : a + b + c + d + e + f;
    }
}
