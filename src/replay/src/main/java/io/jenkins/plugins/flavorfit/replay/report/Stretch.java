package io.jenkins.plugins.flavorfit.replay.report;

import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.replay.outcome.Headcount;
import io.jenkins.plugins.flavorfit.replay.outcome.JobRun;
import io.jenkins.plugins.flavorfit.replay.outcome.Schedule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of the schedule that is small enough to draw.
 *
 * @param machine the id of one that must be drawn, or null
 */
record Stretch(String title, TimeAxis axis, @Nullable String machine) {
    /** Of equal waits the later start counts as longer, so that all agree on the longest. */
    static final Comparator<JobRun> BY_WAIT =
            Comparator.comparingLong(JobRun::waitMillis).thenComparingLong(JobRun::start);

    /** A pause this long, with no job running, ends a burst. */
    private static final long PAUSE = 30 * Durations.MINUTE;

    /** A schedule with no more jobs than this needs no closer look. */
    private static final int FEW_JOBS = 100;

    /** All of the schedule if it has at most {@code maxJobs} jobs, and the bursts that matter unless it is small. */
    static List<Stretch> of(Schedule schedule, int maxJobs) {
        List<JobRun> jobs = schedule.started()
                .sorted(Comparator.comparingLong(JobRun::start))
                .toList();
        List<Stretch> stretches = new ArrayList<>();
        if (jobs.size() <= maxJobs) {
            stretches.add(new Stretch("Everything", new TimeAxis(0, schedule.end()), null));
        }
        if (jobs.size() <= Math.min(FEW_JOBS, maxJobs)) {
            return stretches;
        }
        long peak = Headcount.ofMachines(schedule).peakMoment();
        int busiest = (int) jobs.stream().filter(run -> run.start() < peak).count();
        int slowest = jobs.indexOf(Collections.max(jobs, BY_WAIT));
        int reach = Math.max(1, maxJobs / 10);
        for (Stretch stretch : List.of(
                around("Most machines", jobs, Math.min(busiest, jobs.size() - 1), reach),
                around("Longest wait", jobs, slowest, reach),
                around("First jobs", jobs, 0, reach))) {
            if (stretches.stream().noneMatch(known -> known.axis.equals(stretch.axis))) {
                stretches.add(stretch);
            }
        }
        return stretches;
    }

    /** The burst in which a job starts, up to {@code reach} jobs on either side of it. */
    private static Stretch around(String title, List<JobRun> jobs, int anchor, int reach) {
        int first = Math.max(0, anchor - reach);
        int beyond = first + 1;
        long busyUntil = jobs.get(first).end();
        for (; beyond < Math.min(jobs.size(), anchor + reach); beyond++) {
            if (jobs.get(beyond).start() > busyUntil + PAUSE) {
                if (beyond > anchor) {
                    break;
                }
                first = beyond;
            }
            busyUntil = Math.max(busyUntil, jobs.get(beyond).end());
        }
        List<JobRun> burst = jobs.subList(first, beyond);
        long[] ends = burst.stream().mapToLong(JobRun::end).sorted().toArray();
        // The few longest jobs run off the edge instead of squeezing the rest.
        long to = Math.max(burst.get(burst.size() - 1).start(), ends[ends.length * 9 / 10]);
        long from = burst.get(0).start();
        long margin = Math.max(2 * Durations.MINUTE, (to - from) / 30);
        return new Stretch(
                title,
                new TimeAxis(Math.max(0, from - margin), to + margin),
                jobs.get(anchor).machine());
    }
}
