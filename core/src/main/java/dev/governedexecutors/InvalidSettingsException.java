package dev.governedexecutors;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/** A pool's settings are wrong. Holds every fault that was found. */
public final class InvalidSettingsException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final Fault[] faults;

    InvalidSettingsException(String pool, List<Fault> faults) {
        super(faults.stream()
                .map(Fault::toString)
                .collect(Collectors.joining("\n  ", "Pool '" + pool + "' has wrong settings:\n  ", "")));
        this.faults = faults.toArray(Fault[]::new);
    }

    /** The faults, at least one. */
    public List<Fault> faults() {
        return List.of(faults);
    }

    /**
     * One wrong setting.
     *
     * @param setting the setting to change; it was given, for the pool or as a fallback
     * @param problem what is wrong, worded to follow the key and with no full stop: "is 0, but must be at least 1"
     * @param fix what to do, as a sentence
     */
    public record Fault(Setting setting, String problem, String fix) implements Serializable {
        @Override
        public String toString() {
            return setting + " " + problem + ". " + fix;
        }
    }
}
