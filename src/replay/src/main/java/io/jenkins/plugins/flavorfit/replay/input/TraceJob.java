package io.jenkins.plugins.flavorfit.replay.input;

import io.jenkins.plugins.flavorfit.engine.fit.Job;

/**
 * A job with what the controller must never know in advance.
 *
 * @param runtimeMillis zero in a jobs file that gives none
 * @param command empty unless the file was read for running
 */
public record TraceJob(Job job, long runtimeMillis, String command) {
    public TraceJob submittedAt(long moment) {
        Job moved =
                new Job(job.id(), job.name(), moment, job.demand(), job.walltimeMillis(), job.scope(), job.templates());
        return new TraceJob(moved, runtimeMillis, command);
    }
}
