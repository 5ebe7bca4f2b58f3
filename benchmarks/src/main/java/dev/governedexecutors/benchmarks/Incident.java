package dev.governedexecutors.benchmarks;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;

/** What happens to a whole service, between a calm beginning and a calm end. Times are in seconds. */
enum Incident {
    SLOW_DEPENDENCY("One slow dependency", "Answers on the other routes", 15, 10, 6),
    RETRY_STORM("Retry storm", "Answers", 10, 15, 3),
    MIXED_PRIORITIES("Mixed priorities", "Answers to checkout", 12, 3, 2),
    CAPACITY_SHIFTS("Capacity shifts", "Answers", 30, 15, 6);

    static final int BEGINS = 10;
    static final int PATIENCE = 1;

    static final double QUOTE_TIME = 0.02;
    static final int QUOTE_KNEE = 20;
    static final double ORDER_TIME = 0.08;
    static final int ORDER_KNEE = 24;

    final String label;
    final String charted;
    final int ends;
    final int length;

    /** How many services can run side by side on two cores, with the clients. */
    final int together;

    enum Route {
        QUOTE("/quotes"),
        ORDER("/orders"),
        CHECKOUT("/orders/checkout");

        final String path;

        Route(String path) {
            this.path = path;
        }
    }

    record Arrival(double at, Route route) {}

    Incident(String label, String charted, int lasts, int after, int together) {
        this.together = together;
        this.label = label;
        this.charted = charted;
        this.ends = BEGINS + lasts;
        this.length = ends + after;
    }

    boolean isOn(double at) {
        return at >= BEGINS && at < ends;
    }

    /** Whether that route's answers are the ones that matter here. */
    boolean concerns(Route route) {
        return this == MIXED_PRIORITIES ? route == Route.CHECKOUT : route != Route.QUOTE;
    }

    /** Poisson arrivals, the same on every call. A fifth of the orders are checkouts. */
    List<Arrival> arrivals() {
        SplittableRandom random = new SplittableRandom(label.hashCode());
        List<Arrival> arrivals = new ArrayList<>();
        add(arrivals, Route.QUOTE, at -> this == SLOW_DEPENDENCY ? 200 : 10, random);
        add(arrivals, Route.ORDER, at -> 0.8 * orderRate(at), random);
        add(arrivals, Route.CHECKOUT, at -> 0.2 * orderRate(at), random);
        arrivals.sort(Comparator.comparingDouble(Arrival::at));
        return arrivals;
    }

    private void add(List<Arrival> arrivals, Route route, DoubleUnaryOperator rate, SplittableRandom random) {
        for (double at = 0; at < length; at += random.nextExponential() / rate.applyAsDouble(at)) {
            arrivals.add(new Arrival(at, route));
        }
    }

    private double orderRate(double at) {
        return switch (this) {
            case SLOW_DEPENDENCY -> 150;
            case MIXED_PRIORITIES -> isOn(at) ? 900 : 100;
            case RETRY_STORM, CAPACITY_SHIFTS -> 280;
        };
    }

    private int orderKnee(double at) {
        return this == CAPACITY_SHIFTS && isOn(at) ? ORDER_KNEE / 4 : ORDER_KNEE;
    }

    /** The most orders that can be served in a second. */
    double orderCapacity(double at) {
        return this == RETRY_STORM && isOn(at) ? 0 : orderKnee(at) / ORDER_TIME;
    }

    /** How long a call to the orders' dependency takes that starts then, as one of so many. In an outage it hangs. */
    double orderTime(double at, int concurrency) {
        return this == RETRY_STORM && isOn(at) ? ends - at : ORDER_TIME * crowding(concurrency, orderKnee(at));
    }

    double quoteTime(double at, int concurrency) {
        return this == SLOW_DEPENDENCY && isOn(at) ? 4 : QUOTE_TIME * crowding(concurrency, QUOTE_KNEE);
    }

    private static double crowding(int concurrency, int knee) {
        return Math.pow(Math.max(1, (double) concurrency / knee), 2);
    }
}
