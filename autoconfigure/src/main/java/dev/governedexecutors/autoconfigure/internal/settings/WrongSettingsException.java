package dev.governedexecutors.autoconfigure.internal.settings;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** Refuses wrong settings, at start-up or in a live change. Its message is the whole report, one fault a line. */
public final class WrongSettingsException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public WrongSettingsException(List<SettingFault> faults) {
        super(report(faults));
    }

    public static void throwIfAny(Collection<SettingFault> faults) {
        if (!faults.isEmpty()) {
            throw new WrongSettingsException(List.copyOf(faults));
        }
    }

    private static String report(List<SettingFault> faults) {
        String count = faults.size() == 1 ? "1 fault" : faults.size() + " faults";
        return faults.stream()
                .map(fault -> "\n\n  " + fault)
                .collect(Collectors.joining("", "The executor settings have " + count + ":", ""));
    }
}
