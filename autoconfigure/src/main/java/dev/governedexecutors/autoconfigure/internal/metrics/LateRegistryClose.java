package dev.governedexecutors.autoconfigure.internal.metrics;

import dev.governedexecutors.autoconfigure.internal.lifecycle.PoolLifecycle;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ApplicationEventMulticaster;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.core.ResolvableType;

/**
 * Boot closes the meter registries as soon as the context begins to close, and that is when they send their last values.
 * This holds that event back from Boot's listener until the pools have drained, so that what they drop is sent too.
 */
final class LateRegistryClose
        implements SmartInitializingSingleton, SmartLifecycle, ApplicationListener<ContextClosedEvent> {
    private static final String BOOTS = "meterRegistryCloser";

    private final ConfigurableApplicationContext context;
    private volatile @Nullable ApplicationListener<ContextClosedEvent> boots;
    private volatile @Nullable ContextClosedEvent held;
    private volatile boolean running;

    LateRegistryClose(ConfigurableApplicationContext context) {
        this.context = context;
    }

    @Override
    @SuppressWarnings("unchecked") // The type is checked just before.
    public void afterSingletonsInstantiated() {
        if (context.containsLocalBean(BOOTS)
                && context.isTypeMatch(
                        BOOTS,
                        ResolvableType.forClassWithGenerics(ApplicationListener.class, ContextClosedEvent.class))) {
            ApplicationListener<ContextClosedEvent> listener = context.getBean(BOOTS, ApplicationListener.class);
            context.removeApplicationListener(listener);
            context.getBean(
                            AbstractApplicationContext.APPLICATION_EVENT_MULTICASTER_BEAN_NAME,
                            ApplicationEventMulticaster.class)
                    .removeApplicationListenerBean(BOOTS);
            boots = listener;
        }
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (context.equals(event.getApplicationContext())) {
            held = event;
            if (!running) {
                stop();
            }
        }
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        ApplicationListener<ContextClosedEvent> listener = boots;
        ContextClosedEvent event = held;
        if (listener != null && event != null) {
            listener.onApplicationEvent(event);
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public boolean isPauseable() {
        return false;
    }

    @Override
    public int getPhase() {
        return PoolLifecycle.PHASE - 1;
    }
}
