package io.jenkins.plugins.flavorfit.replay.outcome;

import java.util.Arrays;
import java.util.stream.LongStream;

/** How long the jobs that started had waited, in milliseconds. Percentiles are by nearest rank. */
public record Waits(double mean, long median, long p95, long longest) {
    public static Waits of(Schedule schedule) {
        return of(schedule.started().mapToLong(JobRun::waitMillis));
    }

    public static Waits of(LongStream millis) {
        long[] waits = millis.sorted().toArray();
        if (waits.length == 0) {
            return new Waits(0, 0, 0, 0);
        }
        double mean = Arrays.stream(waits).asDoubleStream().sum() / waits.length;
        return new Waits(mean, percentile(waits, 50), percentile(waits, 95), percentile(waits, 100));
    }

    private static long percentile(long[] sorted, int percent) {
        return sorted[(int) (((long) sorted.length * percent + 99) / 100) - 1];
    }
}
