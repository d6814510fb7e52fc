package io.jenkins.plugins.flavorfit.engine.plan;

import io.jenkins.plugins.flavorfit.engine.quantity.Durations;

/**
 * What the administrator wants of the planner.
 *
 * @param waitCost what one job waiting for one hour is worth, in the catalog's currency
 * @param maxIdleMillis the longest that a machine is kept with nothing to do
 * @param launchAhead whether machines may be launched for jobs that have not arrived
 */
public record Preferences(double waitCost, long maxIdleMillis, boolean launchAhead) {
    public static final Preferences DEFAULT = new Preferences(1, Durations.HOUR, true);

    public static final double MAX_WAIT_COST = 1e12;

    public Preferences withWaitCost(double price) {
        return new Preferences(price, maxIdleMillis, launchAhead);
    }
}
