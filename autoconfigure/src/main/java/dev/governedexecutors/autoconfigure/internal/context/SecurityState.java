package dev.governedexecutors.autoconfigure.internal.context;

import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;

/**
 * Stands in for Spring Security's accessor, which suits a pool in none of three ways. It allocates an empty context on
 * every read. It returns the submitter's live context, so a logout after submission would change whom a queued task
 * runs as. And it restores a copy, so a caller that ran a task would no longer hold its session's context.
 */
final class SecurityState implements ThreadState {
    /** A name, so that it can be compared where Spring Security is absent. */
    static final String ACCESSOR = "org.springframework.security.core.context.SecurityContextHolderThreadLocalAccessor";

    @Override
    public @Nullable Object capture() {
        SecurityContext live = current();
        return live == null ? null : live.getAuthentication();
    }

    @Override
    public @Nullable SecurityContext current() {
        SecurityContext context = SecurityContextHolder.getContext();
        return context.getAuthentication() == null ? null : context;
    }

    /** A context of its own for each task, since several may share what one view captured. */
    @Override
    public void install(@Nullable Object captured, @Nullable Object previous) {
        SecurityContext context = SecurityContextHolder.createEmptyContext();
        context.setAuthentication((Authentication) captured);
        hold(context);
    }

    @Override
    public void restore(@Nullable Object previous, boolean installed) {
        // An empty context stays: the holder would only make another at the next read.
        if (installed || current() != null) {
            hold(previous);
        }
    }

    private static void hold(@Nullable Object context) {
        if (context == null) {
            SecurityContextHolder.clearContext();
        } else {
            SecurityContextHolder.setContext((SecurityContext) context);
        }
    }
}
