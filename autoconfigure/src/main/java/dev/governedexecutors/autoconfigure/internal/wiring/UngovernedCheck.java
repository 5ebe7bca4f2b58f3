package dev.governedexecutors.autoconfigure.internal.wiring;

import dev.governedexecutors.autoconfigure.internal.settings.BeanDescription;
import dev.governedexecutors.autoconfigure.internal.settings.ExecutorsProperties.Ungoverned;
import dev.governedexecutors.autoconfigure.internal.settings.SettingFault;
import dev.governedexecutors.autoconfigure.internal.settings.WrongSettingsException;
import dev.governedexecutors.autoconfigure.internal.ungoverned.UngovernedExecutors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;

/** {@code executors.ungoverned}: what start-up does about an executor bean that has no bound. */
final class UngovernedCheck implements BeanPostProcessor, ApplicationListener<ContextRefreshedEvent> {
    private static final Logger log = LoggerFactory.getLogger(UngovernedCheck.class);

    private final Ungoverned mode;
    private final ConfigurableListableBeanFactory beans;

    /** The beans that start-up found nothing against, since it may not have seen them, with what is said of their use. */
    private final Map<String, String> unflagged = new ConcurrentHashMap<>();

    private volatile boolean stopsStartUp;

    UngovernedCheck(Ungoverned mode, ConfigurableListableBeanFactory beans) {
        this.mode = mode;
        this.beans = beans;
    }

    /** Logs what it finds, or under {@code fail} returns it. */
    List<SettingFault> run(BootDefaults boots) {
        UngovernedExecutors ungoverned = beans.getBean(UngovernedExecutors.class);
        List<SettingFault> faults = new ArrayList<>();
        ungoverned.findings().forEach((name, findings) -> {
            Optional<String> use =
                    BootDefaults.include(name, beans) ? boots.useOf(name).map(text -> " " + text) : Optional.of("");
            if (use.isEmpty()) {
                ungoverned.markUnused(name);
            } else if (mode != Ungoverned.IGNORE && findings.isEmpty()) {
                unflagged.put(name, use.get());
            } else if (mode != Ungoverned.IGNORE) {
                faults.addAll(faults(name, findings, use.get()));
            }
        });
        stopsStartUp = mode == Ungoverned.FAIL;
        return unlessLogged(faults);
    }

    private List<SettingFault> unlessLogged(List<SettingFault> faults) {
        if (stopsStartUp) {
            return faults;
        }
        faults.forEach(fault -> log.warn("{}", fault));
        return List.of();
    }

    @Override
    public void onApplicationEvent(ContextRefreshedEvent event) {
        stopsStartUp = false;
    }

    /**
     * A lazy bean is judged when it is created. For Spring's own executors that is late in start-up, when it starts its
     * lifecycle beans. Once the application is running, even {@code fail} only logs.
     */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        String use = bean instanceof FactoryBean ? null : unflagged.remove(name);
        if (use != null) {
            List<SettingFault> faults = unlessLogged(faults(name, UngovernedExecutors.findingsOf(bean), use));
            WrongSettingsException.throwIfAny(faults);
        }
        return bean;
    }

    private List<SettingFault> faults(String name, Map<String, String> findings, String use) {
        return findings.entrySet().stream()
                .map(finding -> new SettingFault(
                        "executors.ungoverned",
                        null,
                        "finds " + finding.getKey() + " in " + BeanDescription.of(name, beans),
                        finding.getValue() + use))
                .toList();
    }
}
