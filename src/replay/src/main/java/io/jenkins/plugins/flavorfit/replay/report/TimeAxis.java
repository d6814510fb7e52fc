package io.jenkins.plugins.flavorfit.replay.report;

import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;

/** A stretch of time laid across a chart. */
record TimeAxis(long from, long to) {
    private static final int MAX_TICKS = 7;
    private static final long[] STEP_SECONDS = {
        1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400, 172_800, 432_000
    };

    TimeAxis {
        to = Math.max(to, from + 1);
    }

    /** From 0 to 100. */
    double position(long moment) {
        return 100.0 * (Math.min(to, Math.max(from, moment)) - from) / (to - from);
    }

    /** Labelled by the time since {@code from}. */
    List<Map<String, String>> ticks() {
        long step = Arrays.stream(STEP_SECONDS)
                .map(seconds -> seconds * Durations.SECOND)
                .filter(millis -> (to - from) / millis < MAX_TICKS)
                .findFirst()
                .orElse(((to - from) / MAX_TICKS / (10 * Durations.DAY) + 1) * 10 * Durations.DAY);
        return LongStream.iterate(0, offset -> position(from + offset) < 96, offset -> offset + step)
                .mapToObj(offset -> Map.of(
                        "left",
                        percent(position(from + offset)),
                        "label",
                        offset == 0 ? "0" : Durations.format(offset)))
                .toList();
    }

    static String percent(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }
}
