package dev.governedexecutors.autoconfigure.internal.actuator;

import dev.governedexecutors.autoconfigure.actuator.ExecutorsEndpoint;
import java.util.List;
import java.util.Set;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.Show;
import org.springframework.boot.context.properties.bind.BindResult;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Who may see the values of a pool's settings. Whoever hid them at Boot's own endpoints has hidden them here too. */
record ShowValues(Show when, Set<String> roles) {

    static ShowValues of(Environment environment) {
        Binder binder = Binder.get(environment);
        for (String endpoint : List.of(ExecutorsEndpoint.ID, "configprops", "env")) {
            String prefix = "management.endpoint." + endpoint;
            BindResult<Show> when = binder.bind(prefix + ".show-values", Show.class);
            if (when.isBound()) {
                return new ShowValues(
                        when.get(),
                        binder.bind(prefix + ".roles", Bindable.setOf(String.class))
                                .orElseGet(Set::of));
            }
        }
        return new ShowValues(Show.ALWAYS, Set.of());
    }

    boolean overHttp(SecurityContext security) {
        return when.isShown(security, roles);
    }

    /** As at Boot's endpoints, whoever can reach JMX counts as authorized. */
    boolean overJmx() {
        return when.isShown(true);
    }
}
