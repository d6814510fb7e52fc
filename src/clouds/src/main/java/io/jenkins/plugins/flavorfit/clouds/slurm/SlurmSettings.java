package io.jenkins.plugins.flavorfit.clouds.slurm;

import io.jenkins.plugins.flavorfit.engine.fit.Overheads;
import io.jenkins.plugins.flavorfit.engine.quantity.Overhead;
import java.util.Map;

/**
 * All that a {@link SlurmProvider} is made from.
 *
 * @param prices of a node for an hour, by flavor
 */
public record SlurmSettings(
        LoginNode login, String owner, Map<String, BlockTemplate> templates, Map<String, Double> prices) {
    /** What Slurm calls a node's memory is what jobs can have. */
    public static final Overheads NO_OVERHEADS = new Overheads(Overhead.NONE, Overhead.NONE);

    public SlurmSettings {
        templates = Map.copyOf(templates);
        prices = Map.copyOf(prices);
    }
}
