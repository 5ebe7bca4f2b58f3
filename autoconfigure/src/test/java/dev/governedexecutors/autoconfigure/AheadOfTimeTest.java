package dev.governedexecutors.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplicationAotProcessor;

/** Processes, compiles and starts an application as Boot's build plugins do. */
class AheadOfTimeTest {
    private static final String CLASS_PATH = System.getProperty("java.class.path");
    private static final List<String> POOLS = List.of(
            "--spring.main.lazy-initialization=true",
            "--executors.default-pool=general",
            "--executors.pools.general.max-size=1",
            "--executors.pools.month-end.max-size=1");

    @TempDir
    Path build;

    @Test
    void theProcessedApplicationHasTheSamePoolsAndNoticesAnotherSet() throws Exception {
        Path sources = build.resolve("sources");
        Path classes = build.resolve("classes");
        java(Stream.of(
                SpringApplicationAotProcessor.class.getName(),
                AheadOfTimeApplication.class.getName(),
                sources.toString(),
                build.resolve("resources").toString(),
                classes.toString(),
                "example",
                "example"));
        try (Stream<Path> files = Files.walk(sources)) {
            String[] arguments = Stream.concat(
                            Stream.of("-proc:none", "-cp", CLASS_PATH, "-d", classes.toString()),
                            files.filter(Files::isRegularFile).map(Path::toString))
                    .toArray(String[]::new);
            assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                    .isZero();
        }

        assertThat(start("--executors.pools.month-end.queue-capacity=7"))
                .contains("AOT-processed", "eager 2", "queue-capacity 7")
                .contains("named month-end-1, all 2, unqualified true, by type general-1, destroy []");
        assertThat(start("--executors.pools.late.max-size=1")).contains("AOT processing saw [general, month-end]");
    }

    private String start(String setting) throws Exception {
        return java(Stream.of("-Dspring.aot.enabled=true", AheadOfTimeApplication.class.getName(), setting));
    }

    private String java(Stream<String> arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                build.resolve("classes") + File.pathSeparator + CLASS_PATH));
        arguments.forEach(command::add);
        command.addAll(POOLS);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        process.waitFor();
        System.out.println(output);
        return output;
    }
}
