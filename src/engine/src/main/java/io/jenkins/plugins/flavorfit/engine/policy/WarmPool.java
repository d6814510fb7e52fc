package io.jenkins.plugins.flavorfit.engine.policy;

import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import io.jenkins.plugins.flavorfit.engine.fit.Resources;
import io.jenkins.plugins.flavorfit.engine.fit.Shelf;
import io.jenkins.plugins.flavorfit.engine.fit.Template;
import io.jenkins.plugins.flavorfit.engine.fit.Upkeep;
import io.jenkins.plugins.flavorfit.engine.plan.Why;
import java.util.List;

/** Keeps each template's minimum of machines up, unless jobs need their place under a cap or a quota. */
final class WarmPool {
    private final Round round;

    WarmPool(Round round) {
        this.round = round;
    }

    /** Whether releasing it would leave its template short. */
    boolean needs(Outlook outlook) {
        String template = outlook.offer().template();
        Upkeep upkeep = round.snapshot.upkeepOf(template);
        return upkeep.minMachines() > 0
                && counts(outlook, upkeep)
                && count(template, upkeep) <= upkeep.minMachines()
                && !round.isShortOfQuota();
    }

    /** Launches what is missing. */
    void fill() {
        for (Template template : round.snapshot.templates()) {
            Upkeep upkeep = template.upkeep();
            if (upkeep.minMachines() > 0
                    && !round.isHoldingUp()
                    && !round.isAskingForJobs()
                    && !round.isShortOfQuota()) {
                fill(template.name(), upkeep);
            }
        }
    }

    private void fill(String template, Upkeep upkeep) {
        List<Job> typical = List.of(new Job("", "", round.costs.now(), upkeep.warmDemand(), 0, "", List.of(template)));
        Shelf shelf = round.snapshot.catalog().shelf(typical.get(0));
        for (long missing = upkeep.minMachines() - count(template, upkeep); missing > 0; missing--) {
            Offer offer =
                    shelf.cheapest(upkeep.warmDemand().needs(), one -> round.budget.admits(one.sizedFor(typical)));
            if (offer == null) {
                return;
            }
            round.launchAhead(offer.sizedFor(typical), new Why.Warm(template, upkeep.minMachines()));
        }
    }

    private long count(String template, Upkeep upkeep) {
        return round.outlooks.stream()
                .filter(outlook -> outlook.offer().template().equals(template) && counts(outlook, upkeep))
                .count();
    }

    private static boolean counts(Outlook outlook, Upkeep upkeep) {
        Resources capacity = outlook.exists()
                ? outlook.machine().capacity()
                : outlook.offer().usable();
        return outlook.offer().serves(upkeep.warmDemand())
                && capacity.holds(upkeep.warmDemand().needs());
    }
}
