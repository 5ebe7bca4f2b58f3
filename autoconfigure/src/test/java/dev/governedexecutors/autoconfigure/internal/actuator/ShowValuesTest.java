package dev.governedexecutors.autoconfigure.internal.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.autoconfigure.observed.Service;
import java.security.Principal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.mock.env.MockEnvironment;

class ShowValuesTest {

    private record User(String role) implements SecurityContext {
        @Override
        public Principal getPrincipal() {
            return () -> "user";
        }

        @Override
        public boolean isUserInRole(String wanted) {
            return role.equals(wanted);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void hiddenValuesAreMaskedInTheDetailAndInTheAnswerToAChangeOnAManagementPort(WebApplicationType stack)
            throws Exception {
        try (Service service = Service.start(
                stack,
                List.of(),
                // Both servers are on this class path, and each would make the management server of a reactive service.
                "spring.autoconfigure.exclude=org.springframework.boot.tomcat.autoconfigure.actuate.web.server"
                        + ".TomcatReactiveManagementContextAutoConfiguration",
                "management.server.port=0",
                "management.server.address=127.0.0.1",
                "management.server.base-path=/manage",
                "management.endpoints.web.exposure.include=executors",
                "management.endpoints.web.path-mapping.executors=pools",
                "management.endpoint.env.show-values=never",
                "executors.endpoint.writable=true",
                "executors.pools.mail.tenant-mdc-key=customer")) {
            String url = "/manage/actuator/pools/mail";

            assertThat(List.of(
                            service.get(url).body(),
                            service.post(url, "{\"maxSize\": 3}").body()))
                    .allSatisfy(body -> assertThat(body)
                            .contains("\"tenant-mdc-key\":{\"value\":\"******\"")
                            .doesNotContain("customer"));
            assertThat(service.pool("mail").settings().maxSize()).isEqualTo(3);
        }
    }

    @Test
    void theEndpointsOwnSettingAndRolesComeFirst() {
        ShowValues show = ShowValues.of(new MockEnvironment()
                .withProperty("management.endpoint.configprops.show-values", "never")
                .withProperty("management.endpoint.executors.show-values", "when-authorized")
                .withProperty("management.endpoint.executors.roles", "ops, admin"));

        assertThat(show.overHttp(new User("admin"))).isTrue();
        assertThat(show.overHttp(new User("guest"))).isFalse();
        assertThat(show.overHttp(SecurityContext.NONE)).isFalse();
    }
}
