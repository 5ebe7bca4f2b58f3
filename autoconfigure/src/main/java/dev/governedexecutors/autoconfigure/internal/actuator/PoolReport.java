package dev.governedexecutors.autoconfigure.internal.actuator;

import static dev.governedexecutors.autoconfigure.internal.actuator.Fields.millis;

import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.Setting;
import dev.governedexecutors.autoconfigure.internal.settings.SettingOrigins;
import dev.governedexecutors.spi.HostedPool;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.SanitizableData;

/** Lays a pool out as the endpoint's fields. Nothing that a task or an exception says of itself gets in. */
final class PoolReport {
    // Reading a stack pauses its thread, so a large pool shows only the tasks that have run longest.
    private static final int MOST_RUNNING = 20;
    private static final int MOST_FRAMES = 16;

    private PoolReport() {}

    static Fields summary(PoolSnapshot now) {
        PoolSettings settings = now.settings();
        PoolSnapshot.Tasks tasks = now.tasks();
        Fields summary = new Fields()
                .and("kind", settings.kind().toString())
                .and("state", now.state().toString())
                .and("size", size(now))
                .and("bound", bound(settings))
                .and("policy", settings.rejectionPolicy().toString())
                .and("active", now.active())
                .and("queued", now.queued())
                .and("lingering", now.lingering())
                .and("oldestWaitMillis", millis(now.oldestWait()))
                .and("tasks", outcomes(tasks))
                .and("rejections", byReason(tasks.rejections()))
                .and("drops", byReason(tasks.drops()))
                .and("waitMillis", percentiles(now.waitTime()))
                .and("runMillis", percentiles(now.runTime()));
        DiagnosisReport.addFindings(summary, now.diagnosis());
        return switch (settings.kind()) {
            case SCHEDULED -> summary.and("scheduled", now.scheduled());
            case FORK_JOIN -> summary.and("steals", now.steals());
            case PLATFORM, VIRTUAL -> summary;
        };
    }

    static Fields detail(HostedPool pool, SettingOrigins origins, boolean withValues) {
        PoolSnapshot now = pool.snapshot();
        Fields detail = summary(now)
                .and("settings", settings(now.settings(), origins, withValues))
                .and("spots", DiagnosisReport.spots(pool.spots()))
                .and(
                        "running",
                        pool.running(MOST_RUNNING).stream()
                                .map(PoolReport::running)
                                .toList());
        PoolSnapshot.Failure failure = now.lastFailure();
        if (failure != null) {
            detail.put("lastFailure", failure(failure));
        }
        return DiagnosisReport.addDetail(detail, now.diagnosis(), withValues);
    }

    /** A time that is not set is left out. */
    private static Fields bound(PoolSettings settings) {
        Fields bound = new Fields()
                .and("queueCapacity", settings.queueCapacity())
                .and("maxWait", settings.maxWait().toString())
                .and("deadline", settings.deadline().toString())
                .and("runTimeout", settings.runTimeout().toString());
        bound.values().removeIf(PoolSettings.NONE.toString()::equals);
        return bound;
    }

    private static Fields size(PoolSnapshot now) {
        return new Fields()
                .and("current", now.poolSize())
                .and("core", now.settings().coreSize())
                .and("max", now.settings().maxSize())
                .and("largest", now.largestPoolSize())
                .and("limit", now.limit());
    }

    private static Fields outcomes(PoolSnapshot.Tasks tasks) {
        return new Fields()
                .and("submitted", tasks.submitted())
                .and("succeeded", tasks.succeeded())
                .and("failed", tasks.failed())
                .and("timedOut", tasks.timedOut())
                .and("cancelled", tasks.cancelled())
                .and("rejected", tasks.rejected())
                .and("callerRan", tasks.callerRan())
                .and("dropped", tasks.dropped());
    }

    /** Only the reasons that have occurred: the zeros would be a third of a list of healthy pools. */
    private static Fields byReason(Map<Reason, Long> reasons) {
        Fields counts = new Fields();
        reasons.forEach((reason, count) -> counts.put(reason.toString(), count));
        return counts;
    }

    private static Fields percentiles(PoolSnapshot.Timing timing) {
        return new Fields().and("p50", millis(timing.p50())).and("p99", millis(timing.p99()));
    }

    private static Fields settings(PoolSettings settings, SettingOrigins origins, boolean withValues) {
        Fields values = new Fields();
        for (Setting setting : Setting.values()) {
            Object value = settings.get(setting);
            Object shown = value instanceof Number || value instanceof Boolean ? value : settings.text(setting);
            values.put(
                    setting.key(),
                    new Fields()
                            .and("value", withValues ? shown : SanitizableData.SANITIZED_VALUE)
                            .and("origin", origins.of(settings, setting)));
        }
        return values;
    }

    private static Fields running(PoolSnapshot.Running task) {
        return new Fields()
                .and("thread", task.thread().getName())
                .and("ageMillis", millis(task.age()))
                .and("frames", frames(Arrays.asList(task.thread().getStackTrace())));
    }

    private static Fields failure(PoolSnapshot.Failure failure) {
        return new Fields()
                .and("at", failure.at().toString())
                .and("type", failure.type())
                .and("thread", failure.thread())
                .and("frames", frames(failure.frames()));
    }

    private static List<String> frames(List<StackTraceElement> stack) {
        return stack.stream()
                .limit(MOST_FRAMES)
                .map(StackTraceElement::toString)
                .toList();
    }
}
