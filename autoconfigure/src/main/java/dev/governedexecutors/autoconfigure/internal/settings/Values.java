package dev.governedexecutors.autoconfigure.internal.settings;

import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.Setting;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.convert.ConversionException;

/** Turns a section's text into typed values. What cannot be read is reported to the section, and comes back null. */
final class Values {
    private static final Pattern ZERO = Pattern.compile("0+");
    private static final Pattern BARE_NUMBER = Pattern.compile("[+-]?[0-9]+(\\.[0-9]+)?");
    private static final Pattern WHOLE_NUMBER = Pattern.compile("[+-]?[0-9]+");
    private static final Pattern SPELT_TIME = Pattern.compile("([0-9]+(?:\\.[0-9]+)?)\\h*"
            + "(?:(ms|millis|milliseconds?)|([smhd])|(s)ec(?:ond)?s?|(m)in(?:ute)?s?|(h)(?:ou)?rs?|(d)ays?)");
    private static final Pattern SHARE = Pattern.compile("([+-]?(?:[0-9]+|[0-9]*\\.[0-9]+))\\h*(%)?");
    private static final Pattern HEADER_NAME = Pattern.compile("[A-Za-z0-9!#$%&'*+.^_`|~-]+");
    private static final Pattern PADDING = Pattern.compile("^[\\h\\v]+|[\\h\\v]+$");
    private static final Pattern QUOTED = Pattern.compile("^([\"'])([^\"']*)\\1$");
    private static final Pattern BRACKETED = Pattern.compile("^\\[(.*)]$");

    private final SectionBinder binder;

    Values(SectionBinder binder) {
        this.binder = binder;
    }

    Map<Setting, Object> settings(Section section) {
        Map<Setting, Object> values = new EnumMap<>(Setting.class);
        for (Setting setting : Setting.values()) {
            Object value = switch (setting) {
                case TENANT_SHARE -> share(section, setting.key());
                case TENANT_MDC_KEY -> mdcKey(section, setting.key());
                default -> read(section, setting.key(), setting.type(), setting.takesNone());
            };
            if (value != null) {
                values.put(setting, value);
            }
        }
        return values;
    }

    @Nullable
    Object read(Section section, String key, Class<?> type, boolean takesNone) {
        String written = binder.text(section, key);
        if (written == null) {
            return null;
        }
        String text = strip(written);
        if (takesNone && text.equalsIgnoreCase("none")) {
            return PoolSettings.NONE;
        }
        if (text.isEmpty()) {
            section.report(key, "has no value", "Give it one, or remove it for the default.");
        } else if (type == Duration.class
                && BARE_NUMBER.matcher(text).matches()
                && !ZERO.matcher(text).matches()) {
            section.report(
                    key,
                    "is " + text + ", with no unit",
                    text.startsWith("-") ? expected(type, takesNone) : "Write " + text + "s or " + text + "ms.");
        } else {
            try {
                return type == Duration.class
                        ? time(text)
                        : ApplicationConversionService.getSharedInstance().convert(text, type);
            } catch (ConversionException | IllegalArgumentException | DateTimeException unreadable) {
                if (type == Integer.class && WHOLE_NUMBER.matcher(text).matches()) {
                    section.report(key, "is " + text + ", which is out of range", "Use a much smaller number.");
                } else {
                    section.report(key, "is '" + text + "', which is not " + noun(type), expected(type, takesNone));
                }
            }
        }
        return null;
    }

    /** A percentage or a fraction; core checks the range. With {@code none}, a tenant may hold the whole queue. */
    private @Nullable Double share(Section section, String key) {
        if (!(read(section, key, String.class, false) instanceof String text)) {
            return null;
        }
        if (text.equalsIgnoreCase("none")) {
            return 1.0;
        }
        Matcher share = SHARE.matcher(text);
        if (!share.matches()) {
            section.report(key, "is '" + text + "', which is not a share", "Write a percentage such as 25%, or none.");
            return null;
        }
        BigDecimal number = new BigDecimal(share.group(1));
        if (share.group(2) != null) {
            return number.movePointLeft(2).doubleValue();
        }
        // 1.0 is plainly a fraction, but 1 could be one percent or the whole.
        if (number.compareTo(BigDecimal.ONE) > 0 || text.equals("1")) {
            section.report(
                    key,
                    "is " + text + ", with no percent sign",
                    number.doubleValue() <= 100
                            ? "Write " + text + "% for that part of the queue, or none for all of it."
                            : "Write a percentage up to 100%; it is not a number of tasks.");
            return null;
        }
        return number.doubleValue();
    }

    /** Core takes an empty key for {@code none}. */
    private @Nullable Object mdcKey(Section section, String key) {
        Object name = read(section, key, String.class, true);
        return PoolSettings.NONE.equals(name) ? "" : name;
    }

    /** A single name. Null stands for {@code none}. */
    @Nullable
    String name(Section section, String key) {
        return read(section, key, String.class, true) instanceof String name ? name : null;
    }

    @Nullable
    String headerName(Section section, String key) {
        String name = name(section, key);
        if (name != null && !HEADER_NAME.matcher(name).matches()) {
            section.report(
                    key, "is '" + name + "', which is not a header name", "Write the name alone, such as X-Deadline.");
            return null;
        }
        return name;
    }

    /** The names in a list, written as items or with commas. Null stands for {@code all}. */
    @Nullable
    List<String> names(Section section, String key) {
        List<String> items = binder.list(section, key);
        if (items == null) {
            return null;
        }
        List<String> names = Stream.of(BRACKETED
                        .matcher(strip(String.join(",", items)))
                        .replaceFirst("$1")
                        .split(","))
                .map(Values::strip)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        return names.equals(List.of("all")) ? null : names.equals(List.of("none")) ? List.of() : names;
    }

    /** Quotes and brackets are YAML's syntax, but arrive as text from a properties file or a Docker env file. */
    private static String strip(String text) {
        return QUOTED.matcher(PADDING.matcher(text).replaceAll("")).replaceFirst("$2");
    }

    /** Boot's forms, and those of prose, such as "1.5 s" and "2 minutes". */
    private static Duration time(String text) {
        Matcher spelt = SPELT_TIME.matcher(text.toLowerCase(Locale.ROOT));
        if (!spelt.matches()) {
            return DurationStyle.detectAndParse(text);
        }
        String unit = "ms";
        for (int group = 3; group <= spelt.groupCount(); group++) {
            unit = spelt.group(group) != null ? spelt.group(group) : unit;
        }
        BigDecimal seconds = new BigDecimal(spelt.group(1))
                .multiply(BigDecimal.valueOf(
                        DurationStyle.SIMPLE.parse("1" + unit).toMillis(), 3));
        return Duration.parse("PT" + seconds.stripTrailingZeros().toPlainString() + "S");
    }

    private static String noun(Class<?> type) {
        if (type == Duration.class) {
            return "a time";
        }
        return type == Integer.class ? "a whole number" : "one of its values";
    }

    private static String expected(Class<?> type, boolean takesNone) {
        if (type == Duration.class) {
            return "Write a number and a unit, such as 500ms, 30s or 5m" + (takesNone ? ", or none." : ".");
        }
        if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .map(Object::toString)
                    .collect(Collectors.joining(", ", "Use one of: ", "."));
        }
        if (type == Boolean.class) {
            return "Use true or false.";
        }
        return type == Integer.class ? "Write digits alone, such as 1000." : "Correct it.";
    }
}
