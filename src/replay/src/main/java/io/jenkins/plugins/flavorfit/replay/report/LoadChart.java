package io.jenkins.plugins.flavorfit.replay.report;

import io.jenkins.plugins.flavorfit.replay.outcome.Schedule;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;

/** Cores bought and cores in use over the whole schedule, as means over a fixed number of slices. */
final class LoadChart {
    private static final int SLICES = 300;

    private final TimeAxis axis;

    private LoadChart(Schedule schedule) {
        axis = new TimeAxis(0, schedule.end());
    }

    static Map<String, Object> of(Schedule schedule) {
        LoadChart chart = new LoadChart(schedule);
        double[] bought = new double[SLICES];
        double[] used = new double[SLICES];
        schedule.machines()
                .forEach(run -> chart.add(
                        bought, run.requested(), run.released(), run.flavor().cores()));
        schedule.started()
                .forEach(run -> chart.add(
                        used, run.start(), run.end(), run.job().demand().needs().cores()));
        long top = roundUp(Arrays.stream(bought).max().orElse(0));
        return Map.of(
                "slices", SLICES,
                "bought", outline(bought, top),
                "used", outline(used, top),
                "top", Wording.whole(top),
                "middle", Wording.whole(top / 2),
                "ticks", chart.axis.ticks());
    }

    private void add(double[] slices, long from, long to, int cores) {
        double left = axis.position(from) / 100 * SLICES;
        double right = axis.position(to) / 100 * SLICES;
        for (int slice = (int) left; slice < Math.min(SLICES, right); slice++) {
            slices[slice] += cores * (Math.min(right, slice + 1) - Math.max(left, slice));
        }
    }

    /** An even, round number, so that its half is a label too. */
    private static long roundUp(double peak) {
        long unit = 2 * (long) Math.pow(10, Math.max(0, Math.floor(Math.log10(Math.max(1, peak) / 2))));
        return Math.max(1, (long) Math.ceil(peak / unit)) * unit;
    }

    /** An SVG path in a box that is {@code SLICES} wide and 100 high. */
    private static String outline(double[] slices, long top) {
        StringBuilder path = new StringBuilder("M0 100");
        for (double cores : slices) {
            path.append(String.format(Locale.ROOT, "V%.1fh1", 100 - 100 * cores / top));
        }
        return path.append("V100Z").toString();
    }
}
