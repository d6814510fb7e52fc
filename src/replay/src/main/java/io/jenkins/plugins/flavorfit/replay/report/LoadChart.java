package io.jenkins.plugins.flavorfit.replay.report;

import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.replay.outcome.Headcount;
import io.jenkins.plugins.flavorfit.replay.outcome.Schedule;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Machines, cores and the queue over the whole schedule, in a fixed number of slices. */
final class LoadChart {
    private static final int SLICES = 400;

    private final BusyAxis axis;

    private LoadChart(BusyAxis axis) {
        this.axis = axis;
    }

    static Map<String, Object> of(Schedule schedule) {
        Headcount machines = Headcount.ofMachines(schedule);
        BusyAxis axis = new BusyAxis(schedule.end(), machines);
        LoadChart load = new LoadChart(axis);
        long sliceMillis = Math.round(axis.millisPerPercent() * 100 / SLICES);
        return Map.of(
                "slices",
                SLICES,
                "slicesPerPercent",
                SLICES / 100.0,
                "slice",
                Durations.format(Math.max(Durations.SECOND, sliceMillis)),
                "charts",
                List.of(
                        load.counts("Machines", "machines", machines),
                        load.counts("Jobs waiting", "queue", Headcount.ofQueue(schedule)),
                        load.cores(schedule)),
                "cuts",
                axis.cuts(),
                "hasCuts",
                !axis.cuts().isEmpty(),
                "ticks",
                axis.ticks());
    }

    /** With the peaks, since a mean hides a burst. */
    private Map<String, Object> counts(String title, String style, Headcount headcount) {
        double[] peaks = new double[SLICES];
        double[] means = new double[SLICES];
        headcount.forEach((from, to, count) -> {
            add(means, from, to, count);
            for (int slice = (int) slice(from); slice < Math.min(SLICES, slice(to)); slice++) {
                peaks[slice] = Math.max(peaks[slice], count);
            }
        });
        String peak = "Peak (at most " + Wording.whole(Math.round(highest(peaks))) + ")";
        return chart(title, style, peak, peaks, "Mean", means);
    }

    private Map<String, Object> cores(Schedule schedule) {
        double[] bought = new double[SLICES];
        double[] used = new double[SLICES];
        schedule.machines()
                .forEach(run -> add(
                        bought, run.requested(), run.released(), run.flavor().cores()));
        schedule.started()
                .forEach(run ->
                        add(used, run.start(), run.end(), run.job().needs().cores()));
        return chart("Cores", "cores", "Paid for", bought, "Given to jobs", used);
    }

    private static Map<String, Object> chart(
            String title, String style, String backName, double[] back, String frontName, double[] front) {
        double top = Scale.top(Math.max(2, highest(back)));
        return Map.of(
                "title",
                title,
                "style",
                style,
                "backName",
                backName,
                "back",
                outline(back, top),
                "frontName",
                frontName,
                "front",
                outline(front, top),
                "top",
                Scale.label(top),
                "middle",
                Scale.label(top / 2));
    }

    private double slice(long moment) {
        return axis.position(moment) / 100 * SLICES;
    }

    private void add(double[] slices, long from, long to, int amount) {
        double left = slice(from);
        double right = slice(to);
        for (int slice = (int) left; slice < Math.min(SLICES, right); slice++) {
            slices[slice] += amount * (Math.min(right, slice + 1) - Math.max(left, slice));
        }
    }

    private static double highest(double[] slices) {
        return Arrays.stream(slices).max().orElse(0);
    }

    /** An SVG path in a box that is {@code SLICES} wide and 100 high. */
    private static String outline(double[] slices, double top) {
        StringBuilder path = new StringBuilder("M0 100");
        for (double amount : slices) {
            path.append(String.format(Locale.ROOT, "V%.1fh1", 100 - 100 * amount / top));
        }
        return path.append("V100Z").toString();
    }
}
