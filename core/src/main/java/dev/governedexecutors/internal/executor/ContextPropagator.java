package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.concurrent.Padded;
import dev.governedexecutors.internal.logging.Log;
import dev.governedexecutors.spi.ThreadContext;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Carries a submitter's context to its task, and afterwards gives the thread again what it had. In the usual cases the
 * objects passed around are null or a bare MDC map, so that nothing more is allocated.
 */
final class ContextPropagator extends Padded {
    private final @Nullable ClassLoader classLoader;
    private final @Nullable ThreadContext hosts;

    /** Context with more in it than the MDC. */
    private record Captured(@Nullable Map<String, String> mdc, Object hosts) {}

    /** What a thread had before, if anything. */
    private record Before(
            @Nullable Map<String, String> mdc,
            @Nullable ClassLoader classLoader,
            @Nullable Object hosts) {}

    ContextPropagator(@Nullable ClassLoader classLoader, @Nullable ThreadContext hosts) {
        this.classLoader = classLoader;
        this.hosts = hosts;
    }

    @Nullable
    Object capture() {
        return withMdc(hosts == null ? null : hosts.capture());
    }

    /** The MDC and the trace alone. */
    @Nullable
    Object captureTrace() {
        return withMdc(hosts == null ? null : hosts.captureTrace());
    }

    private @Nullable Object withMdc(@Nullable Object more) {
        Map<String, String> mdc = currentMdc();
        return more == null ? mdc : new Captured(mdc, more);
    }

    /** Returns what {@link #exit} needs. If it throws, the thread is as it was. */
    @Nullable
    Object enter(@Nullable Object context) {
        Thread thread = Thread.currentThread();
        ClassLoader loaderBefore = thread.getContextClassLoader();
        Map<String, String> mdcBefore = currentMdc();
        Map<String, String> mdc = mdcOf(context);
        Object entered = null;
        boolean hostEntered = false;
        try {
            setClassLoader(thread, classLoader);
            if (mdc != null || mdcBefore != null) {
                setMdc(mdc);
            }
            if (hosts != null) {
                entered = hosts.enter(context instanceof Captured all ? all.hosts() : null);
                hostEntered = true;
            }
            return mdcBefore == null && entered == null && loaderBefore == classLoader
                    ? null
                    : new Before(mdcBefore, loaderBefore, entered);
        } catch (Throwable thrown) {
            if (hosts != null && hostEntered) {
                hosts.exit(entered);
            }
            setMdc(mdcBefore);
            setClassLoader(thread, loaderBefore);
            throw thrown;
        }
    }

    /** Returns whether it succeeded; it never throws. */
    boolean exit(@Nullable Object context, @Nullable Object entered) {
        Before before = (Before) entered;
        try {
            try {
                if (hosts != null) {
                    hosts.exit(before == null ? null : before.hosts());
                }
            } finally {
                setClassLoader(Thread.currentThread(), before == null ? classLoader : before.classLoader());
                Map<String, String> mdcBefore = before == null ? null : before.mdc();
                if (mdcBefore != null || mdcOf(context) != null || readMdc() != null) {
                    setMdc(mdcBefore);
                }
            }
            return true;
        } catch (Throwable thrown) {
            Log.report(thrown);
            return false;
        }
    }

    @SuppressWarnings("unchecked")
    private static @Nullable Map<String, String> mdcOf(@Nullable Object context) {
        return context instanceof Captured all ? all.mdc() : (Map<String, String>) context;
    }

    private @Nullable Map<String, String> readMdc() {
        return hosts == null ? MDC.getCopyOfContextMap() : hosts.mdc();
    }

    private @Nullable Map<String, String> currentMdc() {
        Map<String, String> mdc = readMdc();
        return mdc == null || mdc.isEmpty() ? null : mdc;
    }

    private static void setMdc(@Nullable Map<String, String> mdc) {
        if (mdc == null) {
            MDC.clear();
        } else {
            MDC.setContextMap(mdc);
        }
    }

    private static void setClassLoader(Thread thread, @Nullable ClassLoader loader) {
        if (thread.getContextClassLoader() != loader) {
            thread.setContextClassLoader(loader);
        }
    }
}
