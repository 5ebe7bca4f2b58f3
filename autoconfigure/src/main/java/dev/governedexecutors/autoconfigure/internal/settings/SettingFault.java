package dev.governedexecutors.autoconfigure.internal.settings;

import org.jspecify.annotations.Nullable;

/**
 * One thing to put right in the settings.
 *
 * @param subject the property, or whatever else is wrong
 * @param origin where it was written, such as {@code application.yml:12}
 * @param problem what is wrong, worded to follow the subject and with no full stop
 * @param fix what to do, as a sentence
 */
public record SettingFault(String subject, @Nullable String origin, String problem, String fix) {

    /** The fault as one line, whatever the user's text in it holds. */
    @Override
    public String toString() {
        String line = subject + (origin == null ? "" : " (" + origin + ")") + " " + problem + ". " + fix;
        StringBuilder plain = new StringBuilder();
        line.codePoints().forEach(c -> plain.append(isInvisible(c) ? "\\u%04x".formatted(c) : Character.toString(c)));
        return plain.toString();
    }

    private static boolean isInvisible(int c) {
        return Character.isISOControl(c)
                || Character.getType(c) == Character.FORMAT
                || (Character.isSpaceChar(c) && c != ' ');
    }
}
