package io.jenkins.plugins.flavorfit.engine.cloud;

import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import org.jspecify.annotations.Nullable;

/**
 * One machine to launch.
 *
 * @param machineId our name for it: lower-case letters, digits and hyphens, at most 63, and never used twice
 * @param flavor if the template boots from a volume, its disk is the size to order
 * @param block for a batch queue: all its nodes are asked for at once, and the machine is the first of them
 */
public record LaunchRequest(String machineId, String template, Flavor flavor, @Nullable Block block) {
    public LaunchRequest(String machineId, String template, Flavor flavor) {
        this(machineId, template, flavor, null);
    }
}
