package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.report;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.autoconfigure.RoutedTest.ClassProxies;
import dev.governedexecutors.autoconfigure.RoutedTest.Payment;
import dev.governedexecutors.autoconfigure.internal.async.MethodRoute;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.annotation.Lazy;
import org.springframework.scheduling.annotation.Async;

class RoutedFaultsTest {

    @Lazy
    @Async("jobs")
    static class WrongExpressions {
        @Routed(key = "#id +", tenant = "#custmer")
        void first(String id) {}

        @Routed(tenant = "payment")
        void second(Payment payment) {}

        @Routed(tenant = "@absent.of(#id)")
        void third(byte[] id) {}

        @Routed
        void fourth() {}
    }

    static class WrongPlaces {
        @Routed(key = "1")
        void notAsync() {}

        @Async
        @Routed(key = "1")
        void noDefaultPool() {}

        @Async("own")
        @Routed(key = "1")
        void ungoverned() {}
    }

    @Async("jobs")
    static class Unusual {
        @Routed(key = "{#a0.account, #row[id]}", priority = "-#payment.account.length()", tenant = "#any?.whatever")
        void first(Payment payment, Map<String, String> row, Object any) {}

        @Routed(key = "#all.?[urgent].![#this.account]", priority = "T(Integer).MAX_VALUE", tenant = "@jobs.name()")
        void second(List<Payment> all) {}
    }

    @Test
    void everyFaultIsInOneReport() {
        application("pools.jobs.max-size=1")
                .withUserConfiguration(
                        ClassProxies.class, Wiring.OwnTaskExecutor.class, WrongExpressions.class, WrongPlaces.class)
                .run(context -> assertThat(report(context))
                        .contains(
                                "8 faults",
                                "WrongExpressions.first) is not valid SpEL",
                                "uses #custmer, which is not a known parameter. Use #id.",
                                "uses payment, which refers to nothing",
                                "@absent, which is not a bean",
                                "fourth) sets nothing",
                                "notAsync) is on a method that is neither @Async nor @Governed",
                                "noDefaultPool) is on a method whose executor is not a governed pool",
                                "ungoverned) is on a method whose executor is not a governed pool"));
    }

    @Test
    void whatMayBeRightIsLetThroughButOnlyWithAsyncEnabled() {
        var runner = application("pools.jobs.max-size=1").withUserConfiguration(Unusual.class);
        runner.withUserConfiguration(ClassProxies.class)
                .run(context -> assertThat(context).hasNotFailed());
        runner.run(context -> assertThat(report(context)).contains("without @EnableAsync"));
    }

    @Test
    void missingParameterNamesAreNamedAsTheCause(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(
                folder.resolve("Bare.java"),
                "interface Bare { @" + Routed.class.getName()
                        + "(key = \"#id\", tenant = \"#p0\") void run(int id); }");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, Routed.class.getClassLoader())) {
            MethodRoute route = new MethodRoute(
                    loader.loadClass("Bare").getMethod("run", int.class), new DefaultListableBeanFactory());
            assertThat(route.faults()).singleElement().asString().contains("#id", "-parameters");
        }
    }
}
