package io.jenkins.plugins.flavorfit.replay.input;

import io.jenkins.plugins.flavorfit.engine.fit.Job;

/**
 * A job with what the controller must never know in advance.
 *
 * @param runtimeMillis zero in a jobs file that gives none
 * @param command empty unless the file was read for running
 * @param label the Jenkins label that it was queued with, or empty
 */
public record TraceJob(Job job, long runtimeMillis, String command, String label) {
    public TraceJob(Job job, long runtimeMillis, String command) {
        this(job, runtimeMillis, command, "");
    }

    public TraceJob submittedAt(long moment) {
        return with(job.at(moment));
    }

    public TraceJob with(Job changed) {
        return new TraceJob(changed, runtimeMillis, command, label);
    }
}
