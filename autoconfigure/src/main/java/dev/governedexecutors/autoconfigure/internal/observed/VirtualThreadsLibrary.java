package dev.governedexecutors.autoconfigure.internal.observed;

import static java.util.Objects.requireNonNull;

import java.lang.management.ManagementFactory;
import java.lang.management.PlatformManagedObject;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/** The scheduler of virtual threads, on which Java 24 and later report. By reflection, so that the jar loads on Java 17. */
final class VirtualThreadsLibrary extends SinglePoolLibrary {
    static final String BEAN = "jdk.management.VirtualThreadSchedulerMXBean";

    /** More than this would only wait for a carrier. */
    private static final int SLOTS_A_CARRIER = 4;

    private final Class<? extends PlatformManagedObject> type =
            ClassUtils.resolveClassName(BEAN, null).asSubclass(PlatformManagedObject.class);
    private final Supplier<Object> scheduler = SingletonSupplier.of(() -> ManagementFactory.getPlatformMXBean(type));
    private final Holders holders;

    VirtualThreadsLibrary(Holders holders) {
        this.holders = holders;
    }

    @Override
    List<ObservedPool> find() {
        return List.of(new ObservedPool(
                "virtualThreads",
                "virtual-threads",
                () -> new Figures(
                        read("getMountedVirtualThreadCount"),
                        read("getParallelism"),
                        read("getQueuedVirtualThreadCount")),
                new QueueExaminer(
                        figures -> figures.queued() + " virtual threads wait for one of the " + figures.max()
                                + " carriers, which compute or are pinned.",
                        figures -> holders.explain(
                                holders.requests().inProgress().stream()
                                        .filter(request -> request.thread().getState() == Thread.State.RUNNABLE)
                                        .toList(),
                                "want a carrier",
                                SLOTS_A_CARRIER * requireNonNull(figures.max())))));
    }

    /** The JDK answers -1 for what it does not know. */
    private int read(String getter) {
        Method method = requireNonNull(ReflectionUtils.findMethod(type, getter));
        return Math.max(0, ((Number) requireNonNull(ReflectionUtils.invokeMethod(method, scheduler.get()))).intValue());
    }
}
