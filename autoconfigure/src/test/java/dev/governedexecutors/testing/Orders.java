package dev.governedexecutors.testing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** The application code that the examples of the page on testing exercise. */
@RestController
class Orders {
    final List<String> sent = new CopyOnWriteArrayList<>();
    private final Executor mail;

    Orders(Executor mail) {
        this.mail = mail;
    }

    @PostMapping("/orders")
    void place() {
        mail.execute(() -> sent.add("receipt"));
    }
}
