package dev.governedexecutors.autoconfigure.internal.settings;

import java.util.List;
import java.util.stream.Collectors;

/** Stops start-up. Its message is the whole report, one fault a line. */
public final class WrongSettingsException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final SettingFault[] faults;

    public WrongSettingsException(List<SettingFault> faults) {
        super(report(faults));
        this.faults = faults.toArray(SettingFault[]::new);
    }

    private static String report(List<SettingFault> faults) {
        String count = faults.size() == 1 ? "1 fault" : faults.size() + " faults";
        return faults.stream()
                .map(fault -> "\n\n  " + fault)
                .collect(Collectors.joining("", "The executor settings have " + count + ":", ""));
    }

    /** The faults, in the order of the report. */
    public List<SettingFault> faults() {
        return List.of(faults);
    }
}
