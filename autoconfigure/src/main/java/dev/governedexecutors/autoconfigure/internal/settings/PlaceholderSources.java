package dev.governedexecutors.autoconfigure.internal.settings;

import java.util.Collection;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.context.support.PropertySourcesPlaceholderConfigurer;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySource;

/** Like {@code @ConfigurationProperties}, the settings come also from the files of a placeholder configurer. */
public final class PlaceholderSources {
    private PlaceholderSources() {}

    /** The environment, with those files in their places if there are any. */
    public static ConfigurableEnvironment addTo(ConfigurableEnvironment environment, ListableBeanFactory beans) {
        Collection<PropertySourcesPlaceholderConfigurer> configurers = beans.getBeansOfType(
                        PropertySourcesPlaceholderConfigurer.class, false, false)
                .values();
        if (configurers.size() != 1) {
            return environment;
        }
        MutablePropertySources all = new MutablePropertySources();
        boolean anyOwn = false;
        for (PropertySource<?> source : configurers.iterator().next().getAppliedPropertySources()) {
            if (source.getName()
                    .equals(PropertySourcesPlaceholderConfigurer.ENVIRONMENT_PROPERTIES_PROPERTY_SOURCE_NAME)) {
                environment.getPropertySources().stream()
                        .filter(each -> !ConfigurationPropertySources.isAttachedConfigurationPropertySource(each))
                        .forEach(all::addLast);
            } else if (!(source instanceof EnumerablePropertySource<?> listed
                    && listed.getPropertyNames().length == 0)) {
                all.addLast(source);
                anyOwn = true;
            }
        }
        if (!anyOwn) {
            return environment;
        }
        ConfigurableEnvironment whole = new AbstractEnvironment(all) {};
        ConfigurationPropertySources.attach(whole);
        return whole;
    }
}
