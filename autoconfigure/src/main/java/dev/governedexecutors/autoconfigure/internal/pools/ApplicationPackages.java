package dev.governedexecutors.autoconfigure.internal.pools;

import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;

/** The packages that Boot takes for the application's own. Findings name the nearest frame in them. */
public final class ApplicationPackages {
    private ApplicationPackages() {}

    public static List<String> of(BeanFactory beans) {
        return AutoConfigurationPackages.has(beans) ? AutoConfigurationPackages.get(beans) : List.of();
    }
}
