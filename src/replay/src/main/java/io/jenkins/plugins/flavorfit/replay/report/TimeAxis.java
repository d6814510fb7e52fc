package io.jenkins.plugins.flavorfit.replay.report;

import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A stretch of time laid across a chart. */
public record TimeAxis(long from, long to) {
    private static final int MAX_TICKS = 8;
    private static final long[] STEP_SECONDS = {
        1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400, 172_800, 432_000
    };

    public TimeAxis {
        to = Math.max(to, from + 1);
    }

    /** From 0 to 100. */
    public double position(long moment) {
        return 100.0 * (Math.min(to, Math.max(from, moment)) - from) / (to - from);
    }

    public boolean overlaps(long start, long end) {
        return start <= to && end >= from;
    }

    /** As CSS. */
    public String span(long start, long end) {
        return "left:" + percent(position(start)) + "%;width:" + percent(position(end) - position(start)) + "%";
    }

    /** Labelled by the time since {@code from}, for a chart that is {@code zoom} times as wide as the page. */
    public List<Map<String, String>> ticks(int zoom) {
        long most = (long) MAX_TICKS * zoom;
        long step = Arrays.stream(STEP_SECONDS)
                .map(seconds -> seconds * Durations.SECOND)
                .filter(millis -> (to - from) / millis < most)
                .findFirst()
                .orElse(((to - from) / most / (10 * Durations.DAY) + 1) * 10 * Durations.DAY);
        return LongStream.iterate(0, offset -> position(from + offset) < 100 - 7.0 / zoom, offset -> offset + step)
                .mapToObj(offset -> Map.of("left", percent(position(from + offset)), "label", label(offset)))
                .toList();
    }

    /** With every unit, since neighbours may differ only in the smallest. */
    private static String label(long millis) {
        long[] amounts = {
            millis / Durations.DAY,
            millis / Durations.HOUR % 24,
            millis / Durations.MINUTE % 60,
            millis / Durations.SECOND % 60
        };
        List<String> units = List.of("d", "h", "min", "s");
        return millis == 0
                ? "0"
                : IntStream.range(0, amounts.length)
                        .filter(i -> amounts[i] > 0)
                        .mapToObj(i -> amounts[i] + " " + units.get(i))
                        .collect(Collectors.joining(" "));
    }

    /** Fine enough for the deepest zoom. */
    public static String percent(double value) {
        return BigDecimal.valueOf(Math.round(value * 1000), 3)
                .stripTrailingZeros()
                .toPlainString();
    }
}
