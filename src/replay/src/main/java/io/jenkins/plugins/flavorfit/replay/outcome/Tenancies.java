package io.jenkins.plugins.flavorfit.replay.outcome;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Which jobs ran on which machine. It is one sorted list, since a map of a million lists would not fit the heap. */
public final class Tenancies {
    private final List<JobRun> sorted;

    public Tenancies(Schedule schedule) {
        sorted = schedule.started()
                .sorted(Comparator.comparing(Tenancies::machineOf).thenComparingLong(JobRun::start))
                .toList();
    }

    /** In order of their start. */
    public List<JobRun> on(MachineRun machine) {
        int first = 0;
        int beyond = sorted.size();
        while (first < beyond) {
            int middle = (first + beyond) >>> 1;
            if (machineOf(sorted.get(middle)).compareTo(machine.id()) < 0) {
                first = middle + 1;
            } else {
                beyond = middle;
            }
        }
        while (beyond < sorted.size() && machineOf(sorted.get(beyond)).equals(machine.id())) {
            beyond++;
        }
        return sorted.subList(first, beyond);
    }

    private static String machineOf(JobRun run) {
        return Objects.requireNonNull(run.machine());
    }
}
