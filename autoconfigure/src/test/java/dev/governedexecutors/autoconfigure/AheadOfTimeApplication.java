package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.threadOf;

import dev.governedexecutors.GovernedExecutor;
import java.util.List;
import java.util.concurrent.Executor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Prints how it was wired. Boot cannot find the generated code of a nested class. */
@Configuration(proxyBeanMethods = false)
@Import(AheadOfTimeApplication.User.class)
@ImportAutoConfiguration({TaskExecutionAutoConfiguration.class, GovernedExecutorsAutoConfiguration.class})
class AheadOfTimeApplication {
    record User(Executor monthEnd, List<GovernedExecutor> all, List<Executor> unqualified) {}

    public static void main(String[] args) {
        SpringApplication application = new SpringApplication(AheadOfTimeApplication.class);
        application.setWebApplicationType(WebApplicationType.NONE);
        application.setMainApplicationClass(AheadOfTimeApplication.class);
        try (var context = application.run(args)) {
            System.out.println(
                    "eager " + context.getBean(GovernedExecutors.class).pools().size());
            User user = context.getBean(User.class);
            Object general = context.getBean("general");
            System.out.println("named " + threadOf(user.monthEnd()) + ", all "
                    + user.all().size()
                    + ", unqualified " + user.unqualified().equals(List.of(general))
                    + ", by type " + threadOf(context.getBean(Executor.class))
                    + ", destroy ["
                    + context.getBeanFactory().getBeanDefinition("month-end").getDestroyMethodName() + "]");
        }
    }
}
