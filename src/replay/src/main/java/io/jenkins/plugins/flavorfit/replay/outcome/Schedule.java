package io.jenkins.plugins.flavorfit.replay.outcome;

import java.util.List;
import java.util.stream.Stream;

/**
 * Where and when every job ran.
 *
 * @param jobs in order of submission
 * @param machines in order of request
 */
public record Schedule(List<JobRun> jobs, List<MachineRun> machines) {
    public long count(JobRun.Status status) {
        return jobs.stream().filter(job -> job.status() == status).count();
    }

    public Stream<JobRun> started() {
        return jobs.stream().filter(JobRun::started);
    }

    /** When the last machine was released. */
    public long end() {
        return machines.stream().mapToLong(MachineRun::released).max().orElse(0);
    }
}
