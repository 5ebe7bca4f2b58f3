package dev.governedexecutors.sample;

import dev.governedexecutors.sample.Troubles.Kind;
import jakarta.servlet.http.HttpServletRequest;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Switches troubles on and off, for callers on this machine. Every call answers with those that are on. */
@RestController
@RequestMapping("/demo")
class DemoController {
    private final Troubles troubles;
    private final Map<Kind, Staged> on = new EnumMap<>(Kind.class);

    /** It stands for the world outside, so it is not one of the service's pools. */
    private final ScheduledExecutorService clock =
            Executors.newSingleThreadScheduledExecutor(ticks -> new Thread(ticks, "demo"));

    private record Staged(Trouble trouble, ScheduledFuture<?> ticks) {}

    DemoController(Troubles troubles) {
        this.troubles = troubles;
    }

    /** Holds even when {@code server.address} opens the service to the network. */
    @ModelAttribute
    void refuseOtherMachines(HttpServletRequest request) throws UnknownHostException {
        if (!InetAddress.getByName(request.getRemoteAddr()).isLoopbackAddress()) {
            throw new ResponseStatusException(HttpStatus.FORBIDDEN, "The demo answers only on the loopback address.");
        }
    }

    @GetMapping
    synchronized List<String> current() {
        return on.keySet().stream().map(Kind::toString).toList();
    }

    @PutMapping("/{name}")
    synchronized List<String> start(@PathVariable String name) {
        on.computeIfAbsent(named(name), kind -> {
            Trouble trouble = troubles.begin(kind);
            return new Staged(
                    trouble, clock.scheduleAtFixedRate(() -> tick(kind, trouble), 0, 100, TimeUnit.MILLISECONDS));
        });
        return current();
    }

    @DeleteMapping("/{name}")
    synchronized List<String> end(@PathVariable String name) {
        Staged staged = on.remove(named(name));
        if (staged != null) {
            staged.ticks().cancel(false);
            staged.trouble().end();
        }
        return current();
    }

    /** Before the pools drain, or a stalled one would wait out its shutdown-timeout. */
    @EventListener(ContextClosedEvent.class)
    synchronized void endAll() {
        current().forEach(this::end);
        clock.shutdownNow();
    }

    @ExceptionHandler
    ResponseEntity<Map<String, String>> explain(ResponseStatusException refusal) {
        return ResponseEntity.status(refusal.getStatusCode())
                .body(Map.of("error", String.valueOf(refusal.getReason())));
    }

    /** A tick that was already on its way must not follow the trouble's end. */
    private synchronized void tick(Kind kind, Trouble trouble) {
        Staged staged = on.get(kind);
        if (staged != null && staged.trouble().equals(trouble)) {
            trouble.tick();
        }
    }

    private static Kind named(String name) {
        return Arrays.stream(Kind.values())
                .filter(kind -> kind.toString().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new ResponseStatusException(
                        HttpStatus.NOT_FOUND, "No such trouble. Choose from " + Arrays.toString(Kind.values()) + "."));
    }
}
