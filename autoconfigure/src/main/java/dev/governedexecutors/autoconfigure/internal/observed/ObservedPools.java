package dev.governedexecutors.autoconfigure.internal.observed;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Finds the observed pools, and examines each once a second on a thread of its own, while the application runs. */
public final class ObservedPools implements SmartLifecycle {
    private static final Logger log = LoggerFactory.getLogger(ObservedPools.class);

    private final List<Library> libraries;
    private final List<ObservedPool> pools = new CopyOnWriteArrayList<>();
    private final List<Consumer<ObservedPool>> watchers = new ArrayList<>();
    private final long origin = System.nanoTime();
    private volatile boolean discovered;
    private volatile @Nullable ScheduledExecutorService thread;

    ObservedPools(List<Library> libraries) {
        this.libraries = new ArrayList<>(libraries);
    }

    public List<ObservedPool> pools() {
        if (isRunning() && !discovered) {
            discover();
        }
        return List.copyOf(pools);
    }

    /** Tells the watcher of each pool, present and future. */
    public synchronized void watch(Consumer<ObservedPool> watcher) {
        watchers.add(watcher);
        pools.forEach(watcher);
    }

    /** In the last phase, so the web server has started. Start-up does not wait for the first look. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A round catches what it throws.
    public void start() {
        if (libraries.isEmpty()) {
            return;
        }
        CustomizableThreadFactory names = new CustomizableThreadFactory("governed-executors-observer-");
        names.setDaemon(true);
        ScheduledExecutorService started = Executors.newSingleThreadScheduledExecutor(names);
        started.scheduleWithFixedDelay(this::examineAll, 0, 1, TimeUnit.SECONDS);
        thread = started;
    }

    private synchronized void discover() {
        for (Library library : List.copyOf(libraries)) {
            try {
                for (ObservedPool pool : library.newPools()) {
                    pools.add(pool);
                    watchers.forEach(watcher -> watcher.accept(pool));
                }
            } catch (RuntimeException | LinkageError fault) {
                libraries.remove(library);
                log.warn("Some pools cannot be observed. The application is not affected.", fault);
            }
        }
        discovered = true;
    }

    private void examineAll() {
        try {
            discover();
            pools.forEach(pool -> pool.examine(System.nanoTime() - origin));
        } catch (VirtualMachineError exhausted) {
            // That is when findings matter most, so the next round still comes.
        }
    }

    @Override
    public void stop() {
        ScheduledExecutorService running = thread;
        thread = null;
        if (running != null) {
            running.shutdownNow();
        }
    }

    @Override
    public boolean isRunning() {
        return thread != null;
    }
}
