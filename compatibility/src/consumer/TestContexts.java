package consumer;

import static consumer.Checks.equal;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.TestContextManager;

/** Drives Spring's cache of test contexts as a suite of several test classes does. */
public class TestContexts {
    @SpringBootTest(classes = Pools.class)
    static class First {}

    @SpringBootTest(classes = Pools.class, properties = "another=context")
    static class Second {}

    public static void main(String[] args) throws Exception {
        ConfigurableApplicationContext first = runTestClass(First.class);
        List<String> events = new CopyOnWriteArrayList<>();
        first.addApplicationListener(event -> events.add(event.getClass().getSimpleName()));
        try (first;
                var second = runTestClass(Second.class)) {
            equal(runTestClass(First.class), first);
            // Framework 7 restarts only a context that it had paused; Framework 6 does neither.
            equal(events.contains("ContextRestartedEvent"), !SpringBootVersion.getVersion().startsWith("3."));

            first.stop();
            first.start();
            Pools.verify(first);
        }
    }

    private static ConfigurableApplicationContext runTestClass(Class<?> type) throws Exception {
        TestContextManager tests = new TestContextManager(type);
        tests.beforeTestClass();
        ApplicationContext context = tests.getTestContext().getApplicationContext();
        Pools.verify(context);
        tests.afterTestClass();
        return (ConfigurableApplicationContext) context;
    }
}
