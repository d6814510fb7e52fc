package io.jenkins.plugins.flavorfit.engine.quantity;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes durations. The engine holds them, and moments, as milliseconds. */
public final class Durations {
    public static final long SECOND = 1000;
    public static final long MINUTE = 60 * SECOND;
    public static final long HOUR = 60 * MINUTE;
    public static final long DAY = 24 * HOUR;

    /** A moment that never comes. Durations can be added to it without overflow. */
    public static final long NEVER = Long.MAX_VALUE / 4;

    private static final long MAX_MILLIS = 100 * 366 * DAY;
    private static final String NUMBER = "(\\d{1,15}(?:\\.\\d{0,20})?|\\.\\d{1,20})";
    private static final Pattern SECONDS = Pattern.compile(NUMBER);
    private static final Pattern CLOCK =
            Pattern.compile("(?:(\\d{1,6})-)?(\\d{1,9}):([0-5]?\\d):([0-5]?\\d(?:\\.\\d{1,9})?)");
    private static final Pattern PART = Pattern.compile("\\G\\s*" + NUMBER + "\\s*(ms|min|d|h|m|s)");
    private static final Map<String, Long> UNITS =
            Map.of("ms", 1L, "s", SECOND, "m", MINUTE, "min", MINUTE, "h", HOUR, "d", DAY);

    private Durations() {}

    /** Reads {@code 90}, {@code 90s}, {@code 1h30m}, {@code 01:30:00} or {@code 2-00:00:00}. */
    public static long parseMillis(String text) {
        double millis = read(text.strip().toLowerCase(Locale.ROOT));
        if (Double.isNaN(millis)) {
            throw new BadInputException("'" + text + "' is not a duration; write 90s, 1h30m, 01:30:00 or 2-00:00:00");
        }
        if (millis > MAX_MILLIS) {
            throw new BadInputException("'" + text + "' is too long; a duration can be at most 100 years");
        }
        return Math.round(millis);
    }

    private static double read(String text) {
        if (SECONDS.matcher(text).matches()) {
            return Double.parseDouble(text) * SECOND;
        }
        Matcher clock = CLOCK.matcher(text);
        if (clock.matches()) {
            long days = clock.group(1) == null ? 0 : Long.parseLong(clock.group(1));
            long whole = days * DAY + Long.parseLong(clock.group(2)) * HOUR + Long.parseLong(clock.group(3)) * MINUTE;
            return whole + Double.parseDouble(clock.group(4)) * SECOND;
        }
        Matcher part = PART.matcher(text);
        double millis = 0;
        while (part.find()) {
            millis += Double.parseDouble(part.group(1)) * Objects.requireNonNull(UNITS.get(part.group(2)));
            if (part.end() == text.length()) {
                return millis;
            }
        }
        return Double.NaN;
    }

    /** For people: at most two units, such as {@code 1 h 30 min}. */
    public static String format(long millis) {
        long seconds = Math.round(millis / 1000.0);
        if (seconds < 60) {
            return seconds + " s";
        }
        if (seconds < 3600) {
            return twoUnits(seconds / 60, "min", seconds % 60, "s");
        }
        long minutes = seconds / 60;
        return minutes < 24 * 60
                ? twoUnits(minutes / 60, "h", minutes % 60, "min")
                : twoUnits(minutes / (24 * 60), "d", minutes / 60 % 24, "h");
    }

    private static String twoUnits(long major, String majorUnit, long minor, String minorUnit) {
        return major + " " + majorUnit + (minor == 0 ? "" : " " + minor + " " + minorUnit);
    }
}
