package io.jenkins.plugins.flavorfit.engine.policy;

import io.jenkins.plugins.flavorfit.engine.plan.Plan;
import io.jenkins.plugins.flavorfit.engine.plan.Planner;
import io.jenkins.plugins.flavorfit.engine.plan.Snapshot;

/** The default policy: it minimises the bill plus the price of waiting. */
public final class FitPlanner implements Planner {
    /** A round fills so many machines, or one for every so many jobs. The first of a burst are then soon under way. */
    private static final int LOADS_IN_A_ROUND = 64;

    private static final int JOBS_FOR_A_LOAD = 16;

    @Override
    public Plan plan(Snapshot snapshot) {
        return plan(snapshot, Math.max(LOADS_IN_A_ROUND, snapshot.waiting().size() / JOBS_FOR_A_LOAD));
    }

    @Override
    public Plan planWhole(Snapshot snapshot) {
        return plan(snapshot, Integer.MAX_VALUE);
    }

    private static Plan plan(Snapshot snapshot, int mostLoads) {
        Round round = new Round(snapshot);
        if (Rationing.isNeeded(round) || !FreeChoice.serve(round, mostLoads)) {
            round = new Round(snapshot);
            new Rationing(round).serve();
        }
        if (!round.isUnfinished()) {
            new SpareRoom(round).review();
        }
        return round.finish();
    }
}
