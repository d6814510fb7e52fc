package io.jenkins.plugins.flavorfit.engine.plan;

import io.jenkins.plugins.flavorfit.engine.fit.Offer;

/** Caps on all of a cloud's machines together, from their request until they are gone. */
public record Limits(int maxMachines, int maxCores, double maxHourlySpend) {
    public static final Limits NONE = machines(Integer.MAX_VALUE);

    public static Limits machines(int most) {
        return new Limits(most, Integer.MAX_VALUE, Double.POSITIVE_INFINITY);
    }

    /** Whether one such machine would be allowed if there were no other. */
    public boolean admitsAlone(Offer offer) {
        return offer.flavor().cores() <= maxCores && offer.flavor().priceOrZero() <= maxHourlySpend;
    }
}
