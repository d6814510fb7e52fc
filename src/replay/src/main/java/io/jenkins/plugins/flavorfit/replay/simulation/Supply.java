package io.jenkins.plugins.flavorfit.replay.simulation;

import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import java.util.List;
import java.util.function.Function;

/**
 * What a simulated cloud sells.
 *
 * @param flavors by the name of a template
 * @param bootMillis from requesting a machine to its being ready
 */
public record Supply(Function<String, List<Flavor>> flavors, long bootMillis, Faults faults) {

    public Supply(Function<String, List<Flavor>> flavors, long bootMillis) {
        this(flavors, bootMillis, Faults.NONE);
    }

    /** The same flavors in every template. */
    public static Supply of(List<Flavor> flavors, long bootMillis) {
        return new Supply(template -> flavors, bootMillis);
    }

    public Supply with(Faults changed) {
        return new Supply(flavors, bootMillis, changed);
    }
}
