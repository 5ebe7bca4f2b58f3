package dev.governedexecutors;

import static dev.governedexecutors.Setting.ADAPTIVE;
import static dev.governedexecutors.Setting.ALLOW_CORE_THREAD_TIMEOUT;
import static dev.governedexecutors.Setting.BLOCK_TIMEOUT;
import static dev.governedexecutors.Setting.CORE_SIZE;
import static dev.governedexecutors.Setting.DAEMON;
import static dev.governedexecutors.Setting.DEADLINE;
import static dev.governedexecutors.Setting.GROWTH;
import static dev.governedexecutors.Setting.KEEP_ALIVE;
import static dev.governedexecutors.Setting.KIND;
import static dev.governedexecutors.Setting.MAX_SIZE;
import static dev.governedexecutors.Setting.MAX_WAIT;
import static dev.governedexecutors.Setting.PRESTART;
import static dev.governedexecutors.Setting.QUEUE_CAPACITY;
import static dev.governedexecutors.Setting.REJECTION_POLICY;
import static dev.governedexecutors.Setting.RUN_TIMEOUT;
import static dev.governedexecutors.Setting.SIZING_COMPUTE_TIME;
import static dev.governedexecutors.Setting.SIZING_WAIT_TIME;

import dev.governedexecutors.InvalidSettingsException.Fault;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Checks settings. A {@link Range} concerns one value, and breaking it is always a fault. A
 * <em>conflict</em> lies between values: it is a fault among a pool's own, and makes a fallback stand back.
 */
final class SettingRules {
    private final PoolSettings settings;
    private final List<Fault> faults = new ArrayList<>();
    private final List<Conflict> conflicts = new ArrayList<>();

    private record Conflict(Fault fault, List<Setting> others) {}

    private SettingRules(PoolSettings settings) {
        this.settings = settings;
        checkRanges();
        checkKind();
        checkSizing();
        checkConflicts();
        checkOverload();
    }

    static PoolSettings resolve(
            String name, Map<Setting, Object> given, Map<Setting, Object> fallbacks, Map<Setting, Object> kept) {
        if (name.isBlank() || !Range.isOneLine(name)) {
            throw new IllegalArgumentException("A pool's name must not be blank or hold control characters.");
        }
        Map<Setting, Object> values = new EnumMap<>(Setting.class);
        values.putAll(fallbacks);
        values.putAll(given);
        SettingRules rules;
        do {
            rules = new SettingRules(new PoolSettings(name, values, kept));
        } while (rules.withdrawUnsuitedFallback(values, given));
        for (Conflict conflict : rules.conflicts) {
            rules.faults.add(conflict.fault());
        }
        if (!rules.faults.isEmpty()) {
            throw new InvalidSettingsException(name, rules.faults);
        }
        return rules.settings;
    }

    private boolean withdrawUnsuitedFallback(Map<Setting, Object> values, Map<Setting, Object> given) {
        for (Conflict conflict : conflicts) {
            List<Setting> parties = new ArrayList<>(conflict.others());
            parties.add(0, conflict.fault().setting());
            for (Setting party : parties) {
                if (!given.containsKey(party) && values.remove(party) != null) {
                    return true;
                }
            }
        }
        return false;
    }

    private void checkRanges() {
        if (settings.kind() == PoolKind.VIRTUAL && Runtime.version().feature() < 21) {
            faults.add(new Fault(
                    KIND,
                    "is virtual, which needs Java 21, but this is Java "
                            + Runtime.version().feature(),
                    "Run on Java 21 or later, or use platform."));
        }
        for (Setting setting : Setting.values()) {
            String fix =
                    settings.isSet(setting) ? setting.range().fixFor(settings.get(setting), settings.kind()) : null;
            if (fix != null) {
                String problem = setting.range() == Range.ONE_LINE
                        ? "holds a control character"
                        : "is " + settings.text(setting) + ", which is out of range";
                faults.add(new Fault(setting, problem, fix));
            }
        }
    }

    private void checkConflicts() {
        RejectionPolicy policy = settings.rejectionPolicy();
        int core = settings.coreSize();
        if (core > settings.maxSize()) {
            conflict(
                    CORE_SIZE,
                    "above max-size " + settings.maxSize(),
                    "Lower core-size or raise max-size.",
                    MAX_SIZE,
                    SIZING_WAIT_TIME);
        }
        if (core == 0 && settings.prestart()) {
            conflict(PRESTART, "but core-size is 0, so no thread would start", "Set core-size, or remove prestart.");
        }
        if (core == 0 && settings.allowCoreThreadTimeout()) {
            conflict(
                    ALLOW_CORE_THREAD_TIMEOUT,
                    "but core-size is 0, so there are no core threads",
                    "Remove it: every thread already ends after keep-alive.");
        }
        if (policy == RejectionPolicy.DISCARD_OLDEST && settings.queueCapacity() == 0) {
            conflict(
                    REJECTION_POLICY,
                    "but queue-capacity is 0, so no task ever waits to be evicted",
                    "Use discard or abort, or give the pool a queue.",
                    QUEUE_CAPACITY);
        }
        // Inside a transaction caller-runs blocks, so the timeout has a meaning there too.
        if (policy != RejectionPolicy.BLOCK && policy != RejectionPolicy.CALLER_RUNS) {
            conflict(
                    BLOCK_TIMEOUT,
                    "but under rejection-policy " + policy + " no submitter waits",
                    "Set rejection-policy to block, or remove block-timeout.");
        }
    }

    private void checkKind() {
        switch (settings.kind()) {
            case PLATFORM -> {}
            case VIRTUAL -> {
                notForKind(
                        "keeps no thread after its task",
                        CORE_SIZE,
                        KEEP_ALIVE,
                        ALLOW_CORE_THREAD_TIMEOUT,
                        PRESTART,
                        GROWTH);
                if (!settings.daemon()) {
                    conflict(DAEMON, "but the threads of kind virtual are always daemons", "Remove it.", KIND);
                }
            }
            case FORK_JOIN -> {
                notForKind(
                        "leaves its threads to the JDK",
                        CORE_SIZE,
                        ALLOW_CORE_THREAD_TIMEOUT,
                        PRESTART,
                        GROWTH,
                        ADAPTIVE);
                notForKind("never interrupts a task", RUN_TIMEOUT);
            }
            case SCHEDULED -> {
                notForKind("runs every task that falls due", MAX_WAIT, ADAPTIVE, DEADLINE, REJECTION_POLICY);
                notForKind("would not grow for the tasks that fall due", GROWTH);
                if (settings.queueCapacity() == 0) {
                    conflict(QUEUE_CAPACITY, "but under kind scheduled each schedule needs a place", "Raise it.", KIND);
                }
            }
        }
    }

    /** Writing out a default asks for nothing that the kind cannot give. */
    private void notForKind(String because, Setting... unsuited) {
        PoolSettings defaults = new PoolSettings(settings.name(), Map.of(), Map.of());
        for (Setting setting : unsuited) {
            if (!settings.get(setting).equals(defaults.get(setting))) {
                conflict(setting, "but kind " + settings.kind() + " " + because, "Remove it, or use platform.", KIND);
            }
        }
    }

    private void checkSizing() {
        if (settings.isSet(MAX_SIZE)) {
            conflict(SIZING_WAIT_TIME, "but max-size is set too", "Remove max-size or sizing.", MAX_SIZE);
        } else if (settings.maxSize() > Range.mostSlots(settings.kind())) {
            conflict(
                    SIZING_WAIT_TIME,
                    "which with sizing.compute-time gives " + settings.maxSize() + " threads, over the limit of "
                            + Range.mostSlots(settings.kind()),
                    "Check both times, or set max-size instead.",
                    SIZING_COMPUTE_TIME);
        }
        if (!settings.isSet(SIZING_COMPUTE_TIME)) {
            conflict(SIZING_WAIT_TIME, "but sizing.compute-time is not set", "Set both, or neither.");
        }
        if (!settings.isSet(SIZING_WAIT_TIME)) {
            conflict(SIZING_COMPUTE_TIME, "but sizing.wait-time is not set", "Set both, or neither.");
        }
    }

    private void checkOverload() {
        if (!has(MAX_WAIT) && settings.adaptive()) {
            conflict(ADAPTIVE, "but without max-wait the pool cannot tell that it is overloaded", "Set max-wait too.");
        }
        if (has(MAX_WAIT) && settings.growth() == Growth.QUEUE_FIRST) {
            conflict(
                    MAX_WAIT,
                    "but growth queue-first adds threads only when the queue is full, which max-wait prevents",
                    "Use threads-first, or remove max-wait.",
                    GROWTH);
        }
        if (has(RUN_TIMEOUT) && settings.rejectionPolicy() == RejectionPolicy.CALLER_RUNS) {
            conflict(
                    RUN_TIMEOUT,
                    "but under rejection-policy caller-runs a task may run on a thread that is not ours to interrupt",
                    "Use block or abort, or remove run-timeout.",
                    REJECTION_POLICY);
        }
    }

    private boolean has(Setting time) {
        return !settings.get(time).equals(PoolSettings.NONE);
    }

    /** Notes a conflict, if the setting was given. The others are those whose fallback could stand back instead. */
    private void conflict(Setting setting, String problem, String fix, Setting... others) {
        if (settings.isSet(setting)
                && conflicts.stream().noneMatch(earlier -> earlier.fault().setting() == setting)
                && faults.stream()
                        .noneMatch(fault ->
                                fault.setting() == setting || List.of(others).contains(fault.setting()))) {
            conflicts.add(new Conflict(
                    new Fault(setting, "is " + settings.text(setting) + ", " + problem, fix), List.of(others)));
        }
    }
}
