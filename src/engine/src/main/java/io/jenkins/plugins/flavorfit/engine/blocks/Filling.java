package io.jenkins.plugins.flavorfit.engine.blocks;

import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import io.jenkins.plugins.flavorfit.engine.fit.Resources;
import java.util.List;

/**
 * A new node with the jobs that would start on it at once.
 *
 * @param worth what those jobs would cost on a node each, as far as they would use it
 */
record Filling(Offer offer, int jobs, double worth) {
    /** The shape that gets most done for its price. The first job fits them all. */
    static Filling best(List<Offer> offers, List<Need> needs, Lanes lanes) {
        Filling best = of(offers.get(0), needs, lanes);
        for (Offer offer : offers.subList(1, offers.size())) {
            Filling other = of(offer, needs, lanes);
            if (other.worth / offer.hourlyCost() > best.worth / best.offer.hourlyCost()) {
                best = other;
            }
        }
        return best;
    }

    private static Filling of(Offer offer, List<Need> needs, Lanes lanes) {
        Lane lane = lanes.ofNew(offer);
        double worth = 0;
        for (Need need : needs) {
            if (!need.offers().isEmpty() && lane.startOf(need) == lane.opensAt) {
                lane.book(need, lane.opensAt);
                Offer alone = need.offers().get(0);
                Resources needed = need.job().needs();
                worth += alone.hourlyCost()
                        * Math.max(
                                (double) needed.cores() / alone.usable().cores(),
                                (double) needed.memoryBytes()
                                        / Math.max(1, alone.usable().memoryBytes()));
            }
        }
        return new Filling(offer, lane.booked.size(), worth);
    }
}
