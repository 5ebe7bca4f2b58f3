package dev.governedexecutors.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;

import dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration;
import dev.governedexecutors.autoconfigure.Routed;
import io.micrometer.core.instrument.internal.TimedExecutorService;
import java.io.File;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.hint.FieldHint;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.TypeReference;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.javapoet.ClassName;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

/** What AOT processing tells a native image about our reflection. */
class RuntimeHintsTest {
    private static final Path CORE = Path.of("../core/src/main/java");
    private static final Pattern VAR_HANDLE = Pattern.compile("VarHandles\\.find\\(\\s*[^,]+,\\s*\"(\\w+)\"");

    private static RuntimeHints hints;

    public record Payment(String account) {}

    @EnableAsync
    public static class Payments {
        @Async("payments")
        @Routed(key = "#p0.account")
        public void book(Payment payment) {}
    }

    @BeforeAll
    static void process() throws Exception {
        try (var context = new AnnotationConfigApplicationContext()) {
            TestPropertyValues.of("executors.pools.payments.max-size=1").applyTo(context);
            context.register(Payments.class, GovernedExecutorsAutoConfiguration.class);
            var generation = generationContext();
            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
            hints = generation.getRuntimeHints();
        }
    }

    /** The first argument's class has another name in each version of Spring. */
    private static DefaultGenerationContext generationContext() throws Exception {
        Constructor<?> constructor = Stream.of(DefaultGenerationContext.class.getConstructors())
                .filter(each -> each.getParameterCount() == 2)
                .findFirst()
                .orElseThrow();
        Object names = constructor
                .getParameterTypes()[0]
                .getConstructor(ClassName.class)
                .newInstance(ClassName.get(RuntimeHintsTest.class));
        return (DefaultGenerationContext) constructor.newInstance(names, new InMemoryGeneratedFiles());
    }

    @Test
    void everyFieldBehindAVarHandleOfTheEngineHasAHint() throws Exception {
        List<Field> fields = new ArrayList<>();
        try (Stream<Path> files = Files.walk(CORE)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                for (Matcher use = VAR_HANDLE.matcher(Files.readString(file)); use.find(); ) {
                    fields.add(fieldIn(file, use.group(1)));
                }
            }
        }

        assertThat(fields)
                .isNotEmpty()
                .allSatisfy(field ->
                        assertThat(hintedFields(field.getDeclaringClass())).contains(field.getName()));
    }

    private static Field fieldIn(Path file, String name) throws ClassNotFoundException {
        String type = CORE.relativize(file).toString().replace(".java", "").replace(File.separatorChar, '.');
        return Stream.of(Class.forName(type).getNestMembers())
                .flatMap(member -> Stream.of(member.getDeclaredFields()))
                .filter(field -> field.getName().equals(name) && !Modifier.isFinal(field.getModifiers()))
                .findFirst()
                .orElseThrow();
    }

    /** The predicate for a field has another name in each version of Spring. */
    private static Stream<String> hintedFields(Class<?> type) {
        assertThat(reflection().onType(type)).accepts(hints);
        return hints.reflection().getTypeHint(type).fields().map(FieldHint::getName);
    }

    @Test
    void virtualThreadsMicrometersWrapperAndTheArgumentsOfRoutedMethodsHaveHints() {
        assertThat(List.of(
                        reflection().onType(Thread.class),
                        reflection()
                                .onType(TypeReference.of("java.lang.Thread$Builder"))
                                .withMemberCategory(MemberCategory.INVOKE_PUBLIC_METHODS),
                        reflection().onType(Payment.class)))
                .allMatch(predicate -> predicate.test(hints));
        assertThat(hintedFields(TimedExecutorService.class)).contains("delegate");
    }
}
