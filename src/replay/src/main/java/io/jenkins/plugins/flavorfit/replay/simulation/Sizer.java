package io.jenkins.plugins.flavorfit.replay.simulation;

import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.replay.input.TraceJob;
import java.util.Map;

/** Says what each job of one replay asks for. */
@FunctionalInterface
public interface Sizer {
    Sizer AS_REQUESTED = TraceJob::job;

    /** Called when the job is submitted. The id and the submit time must stay. */
    Job size(TraceJob job);

    default void ended(TraceJob job) {}

    /** How many jobs it gave less memory than they used. */
    default long undersized() {
        return 0;
    }

    /** How many jobs each remark holds for, once the replay is over. */
    default Map<String, Long> remarks() {
        return Map.of();
    }
}
