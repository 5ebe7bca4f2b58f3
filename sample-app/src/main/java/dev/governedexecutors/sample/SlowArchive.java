package dev.governedexecutors.sample;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.Semaphore;

/** The archive takes two seconds to answer, while a number of clients each keep one request to it going. */
final class SlowArchive implements Trouble {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Archive archive;
    private final HttpRequest request;
    private final Semaphore idleClients;

    SlowArchive(Archive archive, URI route, int clients) {
        this.archive = archive;
        this.request = HttpRequest.newBuilder(route).build();
        this.idleClients = new Semaphore(clients);
        archive.latency().slowDown();
    }

    /** The clients start a few at a time, so that their answers do not all come at once. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // What becomes of a request makes no difference.
    public void tick() {
        for (int i = 0; i < 25 && idleClients.tryAcquire(); i++) {
            http.sendAsync(request, HttpResponse.BodyHandlers.discarding())
                    .whenComplete((answer, failure) -> idleClients.release());
        }
    }

    @Override
    public void end() {
        archive.latency().recover();
    }
}
