package io.jenkins.plugins.flavorfit.replay.report;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongToDoubleFunction;

/** An amount over time, in a fixed number of slices. */
public final class Series {
    public static final int SLICES = 400;

    private final LongToDoubleFunction position;
    private final double[] means = new double[SLICES];
    private final double[] peaks = new double[SLICES];

    /** @param position of a moment, from 0 to 100 */
    public Series(LongToDoubleFunction position) {
        this.position = position;
    }

    /** Peaks are right only if the periods do not overlap. */
    public void add(long from, long to, double amount) {
        double left = position.applyAsDouble(from) / 100 * SLICES;
        double right = position.applyAsDouble(to) / 100 * SLICES;
        for (int slice = (int) left; slice < Math.min(SLICES, right); slice++) {
            means[slice] += amount * (Math.min(right, slice + 1) - Math.max(left, slice));
            peaks[slice] = Math.max(peaks[slice], amount);
        }
    }

    /**
     * With the peaks, since a mean hides a burst.
     *
     * @param limit where to draw a line, or 0
     */
    public Map<String, Object> chart(String title, String style, double limit) {
        String peak = "Peak (at most " + Wording.whole(Math.round(highest(peaks))) + ")";
        return chart(title, style, peak, peaks, "Mean", means, limit);
    }

    /** The means of this series, behind those of a part of it. With an empty name it has no key. */
    public Map<String, Object> chart(
            String title, String style, String name, Series part, String partName, double limit) {
        return chart(title, style, name, means, partName, part.means, limit);
    }

    private static Map<String, Object> chart(
            String title,
            String style,
            String backName,
            double[] back,
            String frontName,
            double[] front,
            double limit) {
        double top = Scale.top(Math.max(Math.max(2, limit), highest(back)));
        return Map.of(
                "title",
                title,
                "style",
                style,
                "backName",
                backName.isEmpty() ? List.of() : List.of(backName),
                "back",
                outline(back, top),
                "frontName",
                frontName,
                "front",
                outline(front, top),
                "top",
                Scale.label(top),
                "middle",
                Scale.label(top / 2),
                "limit",
                limit > 0 ? List.of(TimeAxis.percent(100 - 100 * limit / top)) : List.of());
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
