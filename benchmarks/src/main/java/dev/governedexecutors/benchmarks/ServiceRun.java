package dev.governedexecutors.benchmarks;

import dev.governedexecutors.benchmarks.Incident.Arrival;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.springframework.context.ConfigurableApplicationContext;

/** One incident, at services that run side by side. Each gets every request when it is due, whatever became of the others. */
final class ServiceRun {
    private final Incident incident;
    private final boolean virtualThreads;
    private final List<Arrival> arrivals;
    private final Samples lateness = new Samples();
    private volatile long origin;

    /** The answers, and how well the harness kept up: the cores in use, and the p99 of its lateness in milliseconds. */
    record Result(Map<ServiceContender, Answers> answers, double cores, double lateness) {}

    ServiceRun(Incident incident, boolean virtualThreads) {
        this.incident = incident;
        this.virtualThreads = virtualThreads;
        this.arrivals = incident.arrivals();
    }

    Result run(List<ServiceContender> contenders) throws Exception {
        List<Lane> lanes = new ArrayList<>();
        ExecutorService clients = VirtualThreads.newExecutor();
        try {
            contenders.forEach(contender -> lanes.add(new Lane(contender)));
            for (Lane lane : lanes) {
                // Tomcat starts its servlet on the first request.
                lane.client.get("/", System.nanoTime() + nanos(10));
            }
            long cpuBefore = OpenLoop.cpuNanos();
            origin = System.nanoTime();
            List<Future<?>> requests = new ArrayList<>();
            for (int i = 0; i < arrivals.size(); i++) {
                Arrival arrival = arrivals.get(i);
                OpenLoop.sleepUntilNanoTime(origin + nanos(arrival.at()));
                // The services take turns at being first.
                for (int turn = 0; turn < lanes.size(); turn++) {
                    Lane lane = lanes.get((i + turn) % lanes.size());
                    requests.add(clients.submit(() -> lane.request(arrival)));
                }
            }
            double cores = (double) (OpenLoop.cpuNanos() - cpuBefore) / (System.nanoTime() - origin);
            for (Future<?> request : requests) {
                request.get();
            }
            Map<ServiceContender, Answers> answers = new LinkedHashMap<>();
            lanes.forEach(lane -> answers.put(lane.contender, lane.answers));
            return new Result(answers, cores, lateness.percentileMillis(99));
        } finally {
            clients.shutdown();
            for (Lane lane : lanes) {
                lane.close();
            }
        }
    }

    private static long nanos(double seconds) {
        return (long) (seconds * 1e9);
    }

    private double now() {
        return (double) (System.nanoTime() - origin) / 1e9;
    }

    /** A service, with dependencies and a client of its own. */
    private final class Lane {
        final ServiceContender contender;
        final Answers answers = new Answers(incident, arrivals);
        final Dependencies dependencies = new Dependencies(incident, ServiceRun.this::now);
        final ConfigurableApplicationContext service;
        final LoopbackClient client;

        Lane(ServiceContender contender) {
            this.contender = contender;
            this.service = contender.start(dependencies, virtualThreads);
            this.client = new LoopbackClient(
                    service.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
        }

        boolean request(Arrival arrival) throws IOException {
            lateness.add(nanos(now() - arrival.at()));
            return send(arrival)
                    || (incident == Incident.RETRY_STORM
                            && send(new Arrival(arrival.at() + Incident.PATIENCE, arrival.route())));
        }

        private boolean send(Arrival request) throws IOException {
            OpenLoop.sleepUntilNanoTime(origin + nanos(request.at()));
            boolean inTime = client.get(request.route().path, origin + nanos(request.at() + Incident.PATIENCE));
            if (inTime) {
                answers.add(request, now() - request.at());
            }
            return inTime;
        }

        void close() throws IOException {
            dependencies.close();
            client.close();
            service.close();
        }
    }
}
