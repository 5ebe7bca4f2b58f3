package dev.governedexecutors.internal.diagnosis;

/**
 * A finding's message.
 *
 * @param provisional whether the next step is not yet known
 */
public record Verdict(String message, boolean provisional) {

    public static Verdict of(String message) {
        return new Verdict(message, false);
    }
}
