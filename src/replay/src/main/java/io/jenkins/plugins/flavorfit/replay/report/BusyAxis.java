package io.jenkins.plugins.flavorfit.replay.report;

import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.replay.outcome.Headcount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The whole schedule laid across a chart. If it is mostly pauses with no machine up, they are drawn short. */
final class BusyAxis {
    private static final int MAX_PAUSES = 40;

    /** Of the chart's width, for each pause. */
    private static final double PAUSE_PERCENT = 0.75;

    /** Of the chart's width, for each label. */
    private static final double LABEL_PERCENT = 11;

    private record Pause(long from, long to) {
        long millis() {
            return to - from;
        }
    }

    private final TimeAxis plain;
    private final List<Pause> pauses;

    /** Where each pause begins, from 0 to 100. */
    private final double[] lefts;

    private final double percentPerMilli;

    BusyAxis(long end, Headcount machines) {
        plain = new TimeAxis(0, end);
        pauses = longPauses(plain.to(), machines);
        long busy = plain.to() - pauses.stream().mapToLong(Pause::millis).sum();
        percentPerMilli = (100 - PAUSE_PERCENT * pauses.size()) / Math.max(1, busy);
        lefts = new double[pauses.size()];
        for (int i = 0; i < lefts.length; i++) {
            lefts[i] = after(i - 1, pauses.get(i).from());
        }
    }

    private static List<Pause> longPauses(long end, Headcount machines) {
        List<Pause> all = new ArrayList<>();
        long[] upUntil = {0};
        machines.forEach((from, to, count) -> {
            if (from > upUntil[0]) {
                all.add(new Pause(upUntil[0], from));
            }
            upUntil[0] = to;
        });
        long busy = end - all.stream().mapToLong(Pause::millis).sum();
        List<Pause> longest = all.stream()
                .filter(pause -> pause.millis() > busy / 20)
                .sorted(Comparator.comparingLong(Pause::millis).reversed())
                .limit(MAX_PAUSES)
                .sorted(Comparator.comparingLong(Pause::from))
                .toList();
        return longest.stream().mapToLong(Pause::millis).sum() > 0.75 * end ? longest : List.of();
    }

    /** From 0 to 100. */
    double position(long moment) {
        int last = pauses.size() - 1;
        while (last >= 0 && pauses.get(last).from() > moment) {
            last--;
        }
        if (last >= 0 && moment < pauses.get(last).to()) {
            return lefts[last]
                    + PAUSE_PERCENT
                            * (moment - pauses.get(last).from())
                            / pauses.get(last).millis();
        }
        return Math.min(100, after(last, moment));
    }

    /** The position of a moment between this pause, or the start if it is -1, and the next. */
    private double after(int pause, long moment) {
        return pause < 0
                ? percentPerMilli * moment
                : lefts[pause]
                        + PAUSE_PERCENT
                        + percentPerMilli * (moment - pauses.get(pause).to());
    }

    /** The middle of each pause. */
    List<String> cuts() {
        return Arrays.stream(lefts)
                .mapToObj(left -> TimeAxis.percent(left + PAUSE_PERCENT / 2))
                .toList();
    }

    /** With pauses, at the starts of those bursts for whose label there is room. */
    List<Map<String, String>> ticks() {
        if (pauses.isEmpty()) {
            return plain.ticks(1);
        }
        List<Map<String, String>> ticks = new ArrayList<>(List.of(Map.of("left", "0", "label", "0")));
        double free = LABEL_PERCENT / 3;
        for (Pause pause : pauses) {
            double left = position(pause.to());
            if (left >= free && left <= 100 - LABEL_PERCENT) {
                ticks.add(Map.of("left", TimeAxis.percent(left), "label", Durations.format(pause.to())));
                free = left + LABEL_PERCENT;
            }
        }
        return ticks;
    }

    /** How long a hundredth of the chart lasts, outside the pauses. */
    double millisPerPercent() {
        return 1 / percentPerMilli;
    }
}
