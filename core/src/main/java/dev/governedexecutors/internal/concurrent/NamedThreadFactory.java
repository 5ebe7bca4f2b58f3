package dev.governedexecutors.internal.concurrent;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Makes numbered platform threads that inherit nothing from whichever thread happened to need them. */
public final class NamedThreadFactory implements ThreadFactory {
    private final AtomicLong made = new AtomicLong();
    private final ThreadGroup group = rootGroup();
    private final String prefix;
    private final boolean daemon;
    private final @Nullable ClassLoader classLoader;

    public NamedThreadFactory(String prefix, boolean daemon, @Nullable ClassLoader classLoader) {
        this.prefix = prefix;
        this.daemon = daemon;
        this.classLoader = classLoader;
    }

    /** Any other group may cap priorities, or be destroyed with its owner. */
    private static ThreadGroup rootGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }

    @Override
    public Thread newThread(Runnable body) {
        return configure(newUnnumberedThread(body));
    }

    public Thread newUnnumberedThread(Runnable body) {
        return new PoolThread(group, body, prefix);
    }

    public static boolean madeCurrentThread() {
        return Thread.currentThread() instanceof PoolThread;
    }

    private static final class PoolThread extends Thread {
        PoolThread(ThreadGroup group, Runnable body, String name) {
            super(group, body, name, 0, false);
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Undoes inheritance; nothing relies on the scheduler.
    public <T extends Thread> T configure(T thread) {
        thread.setName(prefix + made.incrementAndGet());
        thread.setDaemon(daemon);
        thread.setPriority(Thread.NORM_PRIORITY);
        thread.setContextClassLoader(classLoader);
        return thread;
    }
}
