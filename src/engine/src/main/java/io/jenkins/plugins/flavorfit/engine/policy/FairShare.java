package io.jenkins.plugins.flavorfit.engine.policy;

import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sizes a machine when only so many more may be launched, and each must get through its share of the queue. */
final class FairShare {
    private FairShare() {}

    /** Of the flavors that hold the most of these jobs, the one that runs them at least cost. Null if none is admitted. */
    static @Nullable Load machineFor(Wish first, List<Wish> others, Predicate<Offer> admitted, Costs costs) {
        boolean diskCounts = first.job().needs().diskBytes() > 0
                || others.stream().anyMatch(wish -> wish.job().needs().diskBytes() > 0);
        Load best = null;
        for (Offer offer : first.shelf().worthBuying(diskCounts)) {
            if (offer.usable().holds(first.job().needs()) && admitted.test(offer)) {
                Load load = all(offer, first, others, costs).sized(costs);
                if (!admitted.test(load.outlook().offer())) {
                    continue;
                }
                int more =
                        best == null ? 1 : load.wishes().size() - best.wishes().size();
                best = best == null || more > 0 || (more == 0 && load.cost() < best.cost()) ? load : best;
            }
        }
        return best;
    }

    private static Load all(Offer offer, Wish first, List<Wish> others, Costs costs) {
        Outlook trial = Outlook.ofNew(offer, costs);
        List<Wish> taken = new ArrayList<>(List.of(first));
        others.stream()
                .filter(wish -> trial.suits(wish.job()))
                .limit(costs.jobsLeft(offer, 1))
                .forEach(taken::add);
        double waiting = 0;
        double costAlone = 0;
        for (Wish wish : taken) {
            double start = trial.startOf(wish.job());
            trial.book(wish, start);
            waiting += costs.ofWaiting(start);
            costAlone += wish.costAlone();
        }
        return new Load(
                Outlook.ofNew(offer, costs),
                taken,
                costs.ofLife(offer, trial.end().mean()) + waiting,
                costAlone);
    }
}
