package dev.governedexecutors.autoconfigure.internal.wiring;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.internal.connections.ConnectionLimits;
import dev.governedexecutors.autoconfigure.internal.governed.GovernedCheck;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.settings.SettingFault;
import dev.governedexecutors.autoconfigure.internal.settings.WrongSettingsException;
import java.util.LinkedHashSet;
import java.util.Set;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Stops start-up with the faults that show only once the beans exist, before the web server starts. */
final class WiringCheck implements SmartInitializingSingleton {
    private final Declarations declarations;
    private final ConfigurableListableBeanFactory beans;

    WiringCheck(Declarations declarations, ConfigurableListableBeanFactory beans) {
        this.declarations = declarations;
        this.beans = beans;
    }

    @Override
    public void afterSingletonsInstantiated() {
        AnnotatedMethods methods = AnnotatedMethods.of(beans);
        AsyncCheck async = new AsyncCheck(declarations, beans, methods);
        ScheduledCheck scheduled = new ScheduledCheck(declarations, beans);
        Set<SettingFault> faults = new LinkedHashSet<>(async.faults());
        faults.addAll(scheduled.faults());
        GovernedCheck governed = new GovernedCheck(beans);
        methods.types().forEach(type -> faults.addAll(governed.faultsOf(type)));
        GovernedExecutors executors = beans.getBean(GovernedExecutors.class);
        // A pool that a test has replaced with a mock takes no connections.
        faults.addAll(new ConnectionLimits(declarations, beans)
                .faults(pool -> executors
                        .find(pool)
                        .map(running -> running.settings().maxSize())
                        .orElse(0)));
        faults.addAll(beans.getBean(UngovernedCheck.class)
                .run(new BootDefaults(beans, async, scheduled, methods.deferringHandlers())));
        WrongSettingsException.throwIfAny(faults);
    }
}
