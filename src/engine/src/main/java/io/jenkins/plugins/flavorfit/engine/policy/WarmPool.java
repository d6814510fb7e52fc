package io.jenkins.plugins.flavorfit.engine.policy;

import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import io.jenkins.plugins.flavorfit.engine.fit.Template;
import io.jenkins.plugins.flavorfit.engine.fit.Upkeep;
import io.jenkins.plugins.flavorfit.engine.plan.Why;
import java.util.List;

/** Keeps each template's minimum of machines up. */
final class WarmPool {
    private final Round round;

    WarmPool(Round round) {
        this.round = round;
    }

    /** Whether releasing it would leave its template short. */
    boolean needs(Outlook outlook) {
        String template = outlook.offer().template();
        int least = round.snapshot.upkeepOf(template).minMachines();
        return least > 0 && count(template) <= least;
    }

    /** Launches what is missing, unless jobs wait for the place under a limit. */
    void fill() {
        for (Template template : round.snapshot.templates()) {
            Upkeep upkeep = template.upkeep();
            long missing = upkeep.minMachines() == 0 || round.isHoldingUp()
                    ? 0
                    : upkeep.minMachines() - count(template.name());
            for (; missing > 0; missing--) {
                Job typical = new Job("", "", round.costs.now(), upkeep.warmDemand(), 0, "", List.of(template.name()));
                Offer offer = round.snapshot
                        .catalog()
                        .shelf(typical)
                        .cheapest(typical.needs(), one -> round.budget.admits(one.sizedFor(List.of(typical))));
                if (offer == null) {
                    break;
                }
                round.launchAhead(
                        offer.sizedFor(List.of(typical)), new Why.Warm(template.name(), upkeep.minMachines()));
            }
        }
    }

    private long count(String template) {
        return round.outlooks.stream()
                .filter(outlook -> outlook.offer().template().equals(template))
                .count();
    }
}
