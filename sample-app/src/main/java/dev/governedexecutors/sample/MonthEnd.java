package dev.governedexecutors.sample;

import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The month-end scenario: requests at 130% of the service's measured capacity, and then the same with its dependencies
 * ten times slower. The load is open loop, and latency counts from when a request was due.
 */
final class MonthEnd {
    private static final double LOAD = 1.3;
    private static final List<String> PHASES = List.of("130% load", "10x slower");
    private static final String ROW = "%-12s %-14s %6s %8s %6s %11s %8s %7s %10s%n";

    private final int calibration;
    private final Duration phase;
    private final Duration patience;
    private final PrintStream out;

    /** Each list has an entry for each phase. */
    record Comparison(List<Outcomes> governed, List<Outcomes> bootDefault) {}

    private record Request(long due, CompletableFuture<Outcomes.Reply> reply) {
        Outcomes.Reply soFar() {
            return reply.getNow(new Outcomes.Reply(Outcomes.Reply.PENDING, since(due)));
        }
    }

    /** It measures capacity over {@code calibration} reports. A report is in time within {@code patience}. */
    MonthEnd(int calibration, Duration phase, Duration patience, PrintStream out) {
        this.calibration = calibration;
        this.phase = phase;
        this.patience = patience;
        this.out = out;
    }

    public static void main(String[] args) throws InterruptedException {
        // Requests abandoned at the end would each log a stack trace. The table counts failures.
        System.setProperty("logging.level.root", "off");
        System.setProperty("logging.level.org.springframework.boot", "error");
        new MonthEnd(120, Duration.ofSeconds(5), Duration.ofSeconds(3), System.out).run();
    }

    Comparison run() throws InterruptedException {
        double capacity;
        List<Outcomes> governed;
        List<Outcomes> bootDefault;
        progress("Governed: starting");
        try (ServiceUnderLoad service = ServiceUnderLoad.governed()) {
            progress("Governed: measuring capacity");
            service.saturate(calibration / 4);
            capacity = service.saturate(calibration);
            governed = drive("Governed", service, LOAD * capacity);
        }
        progress("Boot default: starting");
        try (ServiceUnderLoad service = ServiceUnderLoad.onBootsDefaultExecutor()) {
            service.saturate(calibration / 4);
            bootDefault = drive("Boot default", service, LOAD * capacity);
        }
        progress("");
        out.printf(
                Locale.ROOT,
                "%nCapacity is %.0f reports a second; %.0f were asked for. In time is within %d ms.%n%n",
                capacity,
                LOAD * capacity,
                patience.toMillis());
        out.printf(ROW, "Phase", "Executor", "Sent", "In time", "Late", "Unanswered", "Refused", "Failed", "p99");
        for (int i = 0; i < PHASES.size(); i++) {
            printRow(PHASES.get(i), "Governed", governed.get(i));
            printRow(PHASES.get(i), "Boot default", bootDefault.get(i));
        }
        return new Comparison(governed, bootDefault);
    }

    private List<Outcomes> drive(String name, ServiceUnderLoad service, double rate) throws InterruptedException {
        List<Request> busy = offer(name + ": " + PHASES.get(0), service, rate);
        service.slowDownstream(10);
        List<Request> slow = offer(name + ": " + PHASES.get(1), service, rate);
        progress(name + ": waiting for the last replies");
        CompletableFuture.allOf(Stream.concat(busy.stream(), slow.stream())
                        .map(Request::reply)
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> true)
                .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        return Stream.of(busy, slow)
                .map(requests ->
                        Outcomes.of(requests.stream().map(Request::soFar).toList(), patience))
                .toList();
    }

    /** Seeded Poisson arrivals, so that both executors get the same. */
    private List<Request> offer(String label, ServiceUnderLoad service, double rate) throws InterruptedException {
        SplittableRandom random = new SplittableRandom(1);
        List<Request> requests = new ArrayList<>();
        long start = System.nanoTime();
        long shown = -1;
        for (long offset = 0; offset < phase.toNanos(); offset += Math.round(random.nextExponential() * 1e9 / rate)) {
            long due = start + offset;
            TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
            requests.add(new Request(
                    due,
                    service.requestReport(requests.size())
                            .thenApply(status -> new Outcomes.Reply(status, since(due)))));
            long second = TimeUnit.NANOSECONDS.toSeconds(offset);
            if (second > shown) {
                shown = second;
                progress(label + ", second " + (second + 1) + " of " + phase.toSeconds());
            }
        }
        return requests;
    }

    private static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }

    private void progress(String text) {
        out.printf("\r%-60s", text);
        out.flush();
    }

    private void printRow(String phaseName, String executor, Outcomes of) {
        out.printf(
                ROW,
                phaseName,
                executor,
                of.sent(),
                of.inTime(),
                of.late(),
                of.unanswered(),
                of.refused(),
                of.failed(),
                of.p99Text());
    }
}
