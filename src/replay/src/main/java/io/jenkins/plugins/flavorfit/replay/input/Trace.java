package io.jenkins.plugins.flavorfit.replay.input;

import java.util.List;
import java.util.Map;

/**
 * A workload. Times count from the first submit.
 *
 * @param jobs in order of submission
 * @param skipped how many records were left out, by reason
 * @param assumed how many jobs each assumption was made for
 */
public record Trace(
        String source, String format, List<TraceJob> jobs, Map<String, Long> skipped, Map<String, Long> assumed) {
    public long skippedCount() {
        return skipped.values().stream().mapToLong(Long::longValue).sum();
    }
}
