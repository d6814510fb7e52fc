package io.jenkins.plugins.flavorfit.replay.report;

import io.jenkins.plugins.flavorfit.engine.quantity.Words;

/** A chart's upright axis, which starts at zero. */
final class Scale {
    private Scale() {}

    /** A round number at or above the peak, whose half is round too. */
    static double top(double peak) {
        if (peak <= 0) {
            return 1;
        }
        double unit = 2 * Math.pow(10, Math.floor(Math.log10(peak / 2)));
        return Math.ceil(peak / unit - 1e-9) * unit;
    }

    static String label(double value) {
        return value >= 1000 ? Wording.whole(Math.round(value)) : Words.price(value);
    }
}
