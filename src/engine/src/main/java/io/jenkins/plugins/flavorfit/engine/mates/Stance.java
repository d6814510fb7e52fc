package io.jenkins.plugins.flavorfit.engine.mates;

import io.jenkins.plugins.flavorfit.engine.quantity.Durations;

/**
 * How one cloud treats the members of groups.
 *
 * @param arrivalMillis how long a member waits for the others to be submitted
 */
public record Stance(Scheme scheme, MateRules rules, long arrivalMillis) {
    public static final Stance DEFAULT = new Stance(Scheme.HOLD, MateRules.DEFAULT, Durations.HOUR);
}
