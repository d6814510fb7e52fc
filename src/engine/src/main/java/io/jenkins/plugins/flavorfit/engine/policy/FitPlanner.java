package io.jenkins.plugins.flavorfit.engine.policy;

import io.jenkins.plugins.flavorfit.engine.plan.Plan;
import io.jenkins.plugins.flavorfit.engine.plan.Planner;
import io.jenkins.plugins.flavorfit.engine.plan.Snapshot;

/** Fills the room that there is, buys the cheapest machines for the rest, and releases idle ones. */
public final class FitPlanner implements Planner {
    @Override
    public Plan plan(Snapshot snapshot) {
        return new FitRound(snapshot).plan();
    }
}
