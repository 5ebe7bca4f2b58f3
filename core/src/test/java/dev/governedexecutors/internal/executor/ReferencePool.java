package dev.governedexecutors.internal.executor;

import dev.governedexecutors.RejectionPolicy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The guarantees, restated as plainly as possible: lists, scans, one thread, and time in whole milliseconds. */
final class ReferencePool {
    static final int NONE = Integer.MAX_VALUE;

    final List<Job> active = new ArrayList<>();
    final List<Job> queue = new ArrayList<>();
    final List<Job> blocked = new ArrayList<>();
    final List<Job> pending = new ArrayList<>();
    final Map<String, Long> outcomes = new TreeMap<>();

    int maxSize;
    int capacity;
    int limit;
    boolean queueFirst;
    double share = 1;
    int runTimeout = NONE;
    RejectionPolicy policy;
    int now;

    /** Pairs of priority and tenant that have a ready task, in the order of their turns. */
    private final List<List<Object>> roundRobin = new ArrayList<>();

    enum Way {
        TASK,
        CALL,
        ASYNC_CALL
    }

    static final class Job {
        Way way = Way.TASK;
        Integer key;
        int priority;
        String tenant;
        boolean longLived;
        boolean scheduled;
        int expiresAt = NONE;
        int dueAt;
        int startedAt;
        String outcome;

        List<Object> lane() {
            return List.of(priority, tenant == null ? "" : tenant);
        }
    }

    void submit(Job job, boolean withPolicy) {
        String reason = admit(job);
        if (reason == null) {
            return;
        }
        boolean applies = withPolicy && reason.equals("queue-full") && !job.longLived;
        Job victim = queue.stream()
                .min(Comparator.comparingInt(each -> each.priority))
                .orElse(null);
        Job lesser = lesserCallThan(job);
        if (applies && policy == RejectionPolicy.BLOCK && job.way == Way.ASYNC_CALL) {
            accept(job);
            settle();
        } else if (applies && lesser != null) {
            replace(lesser, job);
        } else if (applies && policy == RejectionPolicy.CALLER_RUNS && job.key == null && job.way == Way.TASK) {
            end(job, "callerRan");
        } else if (applies && policy == RejectionPolicy.BLOCK) {
            blocked.add(job);
        } else if (applies
                && policy == RejectionPolicy.DISCARD_OLDEST
                && victim != null
                && victim.priority <= job.priority) {
            replace(victim, job);
        } else {
            end(job, "rejected " + reason);
        }
    }

    private Job lesserCallThan(Job job) {
        return queue.stream()
                .filter(each -> job.way != Way.TASK && each.way != Way.TASK && each.priority < job.priority)
                .reduce((older, newer) -> newer.priority <= older.priority ? newer : older)
                .orElse(null);
    }

    private void replace(Job victim, Job job) {
        leave(victim, "dropped evicted");
        fill();
        accept(job);
        settle();
    }

    void schedule(Job job) {
        if (placesTaken() < capacity) {
            pending.add(job);
        } else {
            end(job, "rejected queue-full");
        }
    }

    private String admit(Job job) {
        while (queueFirst
                && active.size() >= limit
                && limit < maxSize
                && (placesTaken() >= capacity || (job.longLived && active.size() + queue.size() < maxSize))) {
            limit++;
            fill();
        }
        if (!canStart(job)) {
            long held = queue.stream()
                    .filter(each -> Objects.equals(each.tenant, job.tenant))
                    .count();
            if (!job.longLived && job.tenant != null && share < 1 && held >= Math.max(1, (int) (share * capacity))) {
                return "tenant-share";
            }
            if (job.longLived || placesTaken() >= capacity) {
                return "queue-full";
            }
        }
        accept(job);
        return null;
    }

    private long placesTaken() {
        return pending.size()
                + queue.size()
                + active.stream().filter(job -> job.scheduled).count();
    }

    boolean canStart(Job newcomer) {
        return active.size() < limit && isReady(newcomer);
    }

    private boolean isReady(Job job) {
        return job.key == null
                || Stream.concat(active.stream(), queue.stream().takeWhile(each -> each != job))
                        .noneMatch(each -> job.key.equals(each.key));
    }

    private void accept(Job job) {
        if (canStart(job)) {
            start(job);
        } else {
            queue.add(job);
            updateRoundRobin();
        }
    }

    private void start(Job job) {
        job.startedAt = now;
        active.add(job);
    }

    void finish(Job job, boolean throwing) {
        end(job, throwing ? "failed" : "succeeded");
        active.remove(job);
        settle();
    }

    void cancel(Job job) {
        if (pending.remove(job)) {
            job.outcome = "cancelled";
        } else if (queue.contains(job)) {
            leave(job, "cancelled");
        } else {
            end(job, "cancelled");
        }
        settle();
    }

    void resize(int slots, int places) {
        maxSize = slots;
        capacity = places;
        limit = queueFirst ? Math.min(limit, slots) : slots;
        settle();
    }

    void tick() {
        now++;
        for (Job job : List.copyOf(active)) {
            if (!job.longLived && now - job.startedAt > runTimeout) {
                end(job, "timedOut");
            }
        }
        queue.stream().filter(job -> job.expiresAt == now).toList().forEach(job -> leave(job, "dropped expired"));
        for (Job job : pending.stream().filter(each -> each.dueAt == now).toList()) {
            pending.remove(job);
            accept(job);
        }
        settle();
    }

    /** A task that leaves the queue gives up its tenant's turn before the next of its key can claim one. */
    private void leave(Job job, String outcome) {
        List<Job> stillReady =
                queue.stream().filter(each -> each != job && isReady(each)).toList();
        roundRobin.removeIf(
                lane -> stillReady.stream().noneMatch(each -> each.lane().equals(lane)));
        queue.remove(job);
        end(job, outcome);
        updateRoundRobin();
    }

    void end(Job job, String outcome) {
        if (job.outcome == null) {
            job.outcome = outcome;
            outcomes.merge(outcome, 1L, Long::sum);
        }
    }

    private void settle() {
        fill();
        for (Job waiter : List.copyOf(blocked)) {
            // Behind one that must go on waiting, a submitter is judged only if it can have a slot.
            if (waiter != blocked.get(0) && !canStart(waiter)) {
                continue;
            }
            String reason = admit(waiter);
            if ("queue-full".equals(reason) && active.size() >= limit) {
                return;
            }
            if (!"queue-full".equals(reason)) {
                blocked.remove(waiter);
            }
            if ("tenant-share".equals(reason)) {
                end(waiter, "rejected " + reason);
            }
        }
    }

    private void fill() {
        updateRoundRobin();
        while (active.size() < limit && !roundRobin.isEmpty()) {
            List<Object> lane = roundRobin.stream()
                    .max(Comparator.comparingInt(each -> (Integer) each.get(0)))
                    .orElseThrow();
            Job next = queue.stream()
                    .filter(job -> job.lane().equals(lane) && isReady(job))
                    .findFirst()
                    .orElseThrow();
            queue.remove(next);
            start(next);
            roundRobin.remove(lane);
            updateRoundRobin();
        }
    }

    private void updateRoundRobin() {
        List<List<Object>> lanes =
                queue.stream().filter(this::isReady).map(Job::lane).distinct().toList();
        roundRobin.retainAll(lanes);
        lanes.stream().filter(lane -> !roundRobin.contains(lane)).forEach(roundRobin::add);
    }
}
