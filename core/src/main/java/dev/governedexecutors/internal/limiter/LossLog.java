package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.internal.concurrent.DeferredActions;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.logging.LogRateLimiter;

/** Logs refusals, drops and timeouts, each at a limited rate. What gets no line of its own is reported in a count. */
final class LossLog {
    private final String pool;
    private final DeferredActions actions;
    private final HousekeepingAlarm alarm;
    private final Topic refusals = new Topic("refused", "tasks");
    private final Topic drops = new Topic("dropped", "tasks");
    private final Topic timeouts = new Topic("interrupted", "tasks at run-timeout");
    private final Topic failedStarts = new Topic("could not start", "threads");
    private final Topic[] topics = {refusals, drops, timeouts, failedStarts};

    private record Topic(String verb, String noun, LogRateLimiter lines) {
        Topic(String verb, String noun) {
            this(verb, noun, new LogRateLimiter());
        }
    }

    LossLog(String pool, DeferredActions actions, HousekeepingAlarm alarm) {
        this.pool = pool;
        this.actions = actions;
        this.alarm = alarm;
    }

    /** If so, the caller must call {@link #logRefusal}. */
    boolean allowsRefusal(long now) {
        return allows(refusals, now);
    }

    void logRefusal(RefusalDetails details) {
        log(refusals, details);
    }

    void skipRefusals(long count) {
        refusals.lines().skip(count);
        alarm.setBy(refusals.lines().summaryDueAt());
    }

    void logLoss(Loss loss, long now) {
        Topic topic = loss.details().reason() == Reason.TIMED_OUT ? timeouts : drops;
        if (allows(topic, now)) {
            log(topic, loss.details());
        }
    }

    void logFailedStart(Throwable cause, int runners, long now) {
        if (allows(failedStarts, now)) {
            long skipped = failedStarts.lines().takeSkipped();
            actions.log(log -> log.error(
                    "Pool '{}' could not start a thread, and has {}.{}",
                    pool,
                    runners,
                    LogRateLimiter.suffixFor(skipped),
                    cause));
        }
    }

    private boolean allows(Topic topic, long now) {
        boolean allowed = topic.lines().allows(now);
        alarm.setBy(allowed ? Ticker.NEVER : topic.lines().summaryDueAt());
        return allowed;
    }

    private void log(Topic topic, RefusalDetails details) {
        long skipped = topic.lines().takeSkipped();
        actions.log(log -> log.warn("{}{}", details.getMessage(), LogRateLimiter.suffixFor(skipped)));
    }

    /** Reports the counts that are due by that time, and returns when the next will be. */
    long summarise(long time) {
        long next = Ticker.NEVER;
        for (Topic topic : topics) {
            if (topic.lines().summaryDueAt() <= time) {
                long count = topic.lines().takeSkipped();
                actions.log(log -> log.warn(
                        "Pool '{}' {} {} more {} since the last such line.", pool, topic.verb(), count, topic.noun()));
            }
            next = Math.min(next, topic.lines().summaryDueAt());
        }
        return next;
    }
}
