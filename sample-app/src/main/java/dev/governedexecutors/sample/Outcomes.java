package dev.governedexecutors.sample;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What became of the requests of one phase. Latency is of those neither refused nor failed. */
record Outcomes(int sent, int inTime, int late, int unanswered, int refused, int failed, Duration p99) {

    /** A response, or with {@link #PENDING} the time waited so far. */
    record Reply(int status, Duration latency) {
        static final int PENDING = 0;
    }

    static Outcomes of(List<Reply> replies, Duration patience) {
        List<Duration> served = latencies(replies, 200);
        List<Duration> pending = latencies(replies, Reply.PENDING);
        List<Duration> waits =
                Stream.concat(served.stream(), pending.stream()).sorted().toList();
        int inTime = (int) served.stream()
                .filter(latency -> latency.compareTo(patience) <= 0)
                .count();
        int refused = latencies(replies, 503).size();
        Duration p99 = waits.isEmpty() ? Duration.ZERO : waits.get((waits.size() * 99 + 99) / 100 - 1);
        return new Outcomes(
                replies.size(),
                inTime,
                served.size() - inTime,
                pending.size(),
                refused,
                replies.size() - waits.size() - refused,
                p99);
    }

    /** While requests are unanswered, only a lower bound is known. */
    String p99Text() {
        if (sent == refused + failed) {
            return "-";
        }
        return String.format(Locale.ROOT, "%s%.1f s", unanswered > 0 ? ">= " : "", p99.toMillis() / 1e3);
    }

    private static List<Duration> latencies(List<Reply> replies, int status) {
        return replies.stream()
                .filter(reply -> reply.status() == status)
                .map(Reply::latency)
                .toList();
    }
}
