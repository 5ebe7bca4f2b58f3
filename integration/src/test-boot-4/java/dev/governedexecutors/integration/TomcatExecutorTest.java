package dev.governedexecutors.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import org.apache.coyote.ProtocolHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.tomcat.TomcatProtocolHandlerCustomizer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;

@ExtendWith(OutputCaptureExtension.class)
class TomcatExecutorTest {
    static class OnAPool {
        @Bean
        WebServerFactoryCustomizer<TomcatServletWebServerFactory> onPool(GovernedExecutor work) {
            TomcatProtocolHandlerCustomizer<ProtocolHandler> executor = handler -> handler.setExecutor(work);
            return factory -> factory.addProtocolHandlerCustomizers(executor);
        }
    }

    @Test
    void startUpNamesAPoolThatIsTomcatsExecutor(CapturedOutput output) {
        App.start(Server.TOMCAT.application(), "executors.pools.work=").close();
        assertThat(output).doesNotContain("Tomcat's executor");

        App.start(Server.TOMCAT.application(OnAPool.class), "executors.pools.work=", "executors.observe=false")
                .close();
        assertThat(output).containsPattern("Pool 'work' is Tomcat's executor.*executors.requests");
    }
}
