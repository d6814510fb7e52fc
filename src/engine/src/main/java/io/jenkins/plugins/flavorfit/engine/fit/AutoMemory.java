package io.jenkins.plugins.flavorfit.engine.fit;

import io.jenkins.plugins.flavorfit.engine.quantity.Size;

/** How {@code mem=auto} follows earlier runs, in Jenkins and in a replay. */
public final class AutoMemory {
    /** How many of the latest runs count. */
    public static final int RUNS = 10;

    private static final double MARGIN = 1.25;
    private static final long STEP = 256 * Size.MIB;

    private AutoMemory() {}

    public static long withMargin(long peakBytes) {
        return ((long) (peakBytes * MARGIN) / STEP + 1) * STEP;
    }
}
