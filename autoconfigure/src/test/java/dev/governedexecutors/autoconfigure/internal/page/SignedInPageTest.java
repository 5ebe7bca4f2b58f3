package dev.governedexecutors.autoconfigure.internal.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.governedexecutors.autoconfigure.observed.Service;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.annotation.web.reactive.EnableWebFluxSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.userdetails.MapReactiveUserDetailsService;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.server.SecurityWebFilterChain;

/** The page in a real browser, behind Spring Security's own sign-in form. */
class SignedInPageTest {

    private static UserDetails operator() {
        return User.withUsername("operator")
                .password("{noop}secret")
                .roles("OPS")
                .build();
    }

    @EnableWebSecurity
    static class ServletSignIn {
        @Bean
        SecurityFilterChain rules(HttpSecurity http) throws Exception {
            return http.authorizeHttpRequests(requests -> requests.anyRequest().hasRole("OPS"))
                    .formLogin(Customizer.withDefaults())
                    .build();
        }

        @Bean
        InMemoryUserDetailsManager users() {
            return new InMemoryUserDetailsManager(operator());
        }
    }

    @EnableWebFluxSecurity
    static class ReactiveSignIn {
        @Bean
        SecurityWebFilterChain rules(ServerHttpSecurity http) {
            return http.authorizeExchange(requests -> requests.anyExchange().hasRole("OPS"))
                    .formLogin(Customizer.withDefaults())
                    .build();
        }

        @Bean
        MapReactiveUserDetailsService users() {
            return new MapReactiveUserDetailsService(operator());
        }
    }

    @ParameterizedTest
    @CsvSource({"SERVLET, false", "SERVLET, true", "REACTIVE, false", "REACTIVE, true"})
    void itWorksOnceSignedInAndSaysSoWhenTheSessionHasEnded(WebApplicationType stack, boolean ownPort) {
        ChromeDriver browser = Chromium.start();
        try (Service service = Service.start(
                stack,
                List.of(stack == WebApplicationType.SERVLET ? ServletSignIn.class : ReactiveSignIn.class),
                "management.endpoints.web.exposure.include=executors,executorsui",
                // Tomcat and Netty are both on the class path, and each offers a management server.
                "spring.main.allow-bean-definition-overriding=true",
                ownPort ? "management.server.port=0" : "",
                ownPort ? "management.server.address=127.0.0.1" : "",
                "executors.pools.mail.max-size=3")) {
            int port = service.context()
                    .getEnvironment()
                    .getProperty("local.management.port", Integer.class, service.port());
            assertThat(port != service.port()).isEqualTo(ownPort);
            browser.get("http://127.0.0.1:" + port + "/actuator/executorsui");

            browser.findElement(By.name("username")).sendKeys("operator");
            browser.findElement(By.name("password")).sendKeys("secret", Keys.ENTER);

            soonShows(browser, "#pools", "0 of 3");
            browser.findElement(By.cssSelector("#pools summary")).click();
            soonShows(browser, ".settings", "max-size: 3");

            browser.manage().deleteAllCookies();
            soonShows(browser, "#notice", "Reload to sign in");
        } finally {
            browser.quit();
        }
    }

    private static void soonShows(ChromeDriver browser, String selector, String text) {
        await().atMost(Duration.ofSeconds(30))
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(
                                browser.findElement(By.cssSelector(selector)).getText())
                        .contains(text));
    }
}
