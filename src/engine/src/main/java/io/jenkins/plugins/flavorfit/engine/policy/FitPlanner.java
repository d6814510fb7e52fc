package io.jenkins.plugins.flavorfit.engine.policy;

import io.jenkins.plugins.flavorfit.engine.plan.Plan;
import io.jenkins.plugins.flavorfit.engine.plan.Planner;
import io.jenkins.plugins.flavorfit.engine.plan.Snapshot;

/** The default policy: it minimises the bill plus the price of waiting. */
public final class FitPlanner implements Planner {
    @Override
    public Plan plan(Snapshot snapshot) {
        Round round = new Round(snapshot);
        if (Rationing.isNeeded(round) || !FreeChoice.serve(round)) {
            round = new Round(snapshot);
            new Rationing(round).serve();
        }
        new SpareRoom(round).review();
        return round.finish();
    }
}
