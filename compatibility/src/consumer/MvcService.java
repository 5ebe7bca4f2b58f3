package consumer;

import static consumer.Checks.equal;

import dev.governedexecutors.GovernedExecutor;
import java.util.concurrent.CompletableFuture;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.SpringApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@Configuration(proxyBeanMethods = false)
@Import({Pools.class, Reports.class, MvcService.Users.class})
public class MvcService {
    public static void main(String[] args) throws Exception {
        try (var context = SpringApplication.run(MvcService.class, args)) {
            Pools.verify(context);
            Client client = new Client(context);
            client.verify();
            equal(client.get("/user"), "operator");
        }
    }

    @Bean
    SecurityFilterChain security(HttpSecurity http) throws Exception {
        return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                .httpBasic(Customizer.withDefaults())
                .csrf(csrf -> csrf.disable())
                .build();
    }

    @RestController
    static class Users {
        private final GovernedExecutor mail;

        Users(@Qualifier("mail") GovernedExecutor mail) {
            this.mail = mail;
        }

        @GetMapping("/user")
        CompletableFuture<String> user() {
            return mail.submit(() -> SecurityContextHolder.getContext().getAuthentication().getName());
        }
    }
}
