package dev.governedexecutors.autoconfigure.internal.wiring;

import dev.governedexecutors.autoconfigure.internal.async.AsyncInterceptor;
import dev.governedexecutors.autoconfigure.internal.pools.ExecutorUnwrapper;
import dev.governedexecutors.autoconfigure.internal.transaction.ListenerAdmission;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;

/** Tells AOT processing what the engine and this module reach by reflection. */
final class StarterHints implements RuntimeHintsRegistrar {
    private static final String ENGINE = "dev.governedexecutors.internal.";

    /** The fields behind the engine's {@code VarHandle}s. */
    private static final Map<String, List<String>> VAR_HANDLES = Map.of(
            "concurrent.Mutex", List.of("held"),
            "limiter.Ticket", List.of("successor"),
            "limiter.SlotCache$Entry", List.of("state"),
            "limiter.SubmissionQueue", List.of("runnerToWake"),
            "limiter.SubmissionQueue$Head", List.of("taken", "released"));

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        ReflectionHints reflection = hints.reflection();
        VAR_HANDLES.forEach((owner, fields) ->
                reflection.registerType(TypeReference.of(ENGINE + owner), type -> fields.forEach(type::withField)));
        ExecutorUnwrapper.MICROMETERS.forEach(
                (wrapper, field) -> reflection.registerTypeIfPresent(loader, wrapper, type -> type.withField(field)));
        reflection.registerType(Thread.class, type -> type.withMethod("ofVirtual", List.of(), ExecutableMode.INVOKE));
        for (String name : List.of("java.lang.Thread$Builder", ListenerAdmission.CONDITIONAL)) {
            reflection.registerType(TypeReference.of(name), MemberCategory.INVOKE_PUBLIC_METHODS);
        }
        reflection.registerTypeIfPresent(
                loader, AsyncInterceptor.LISTENABLE_ADAPTER, MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS);
    }
}
