package io.jenkins.plugins.flavorfit.engine.policy;

import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import java.util.ArrayList;
import java.util.List;

/**
 * Jobs that would go to one machine, side by side or in turn.
 *
 * @param cost what they would add to the bill and the waiting
 * @param costAlone what they would cost on a new machine each
 */
record Load(Outlook outlook, List<Wish> wishes, double cost, double costAlone) {
    private static final int MISSES_IN_A_ROW = 16;

    /** Lower is better. */
    double ratio() {
        return cost / costAlone;
    }

    static Load of(Outlook outlook, Wish wish) {
        return new Load(outlook, List.of(wish), outlook.quote(wish, outlook.startOf(wish.job())), wish.costAlone());
    }

    /** For a new machine: the same, on a volume just large enough. */
    Load sized(Costs costs) {
        Offer offer = outlook.offer();
        if (!offer.flavor().canGrow()) {
            return this;
        }
        Offer sized = offer.sizedFor(wishes.stream().map(Wish::job).toList());
        double life = outlook.opensAt() + wishes.get(0).runtime().mean();
        return new Load(
                Outlook.ofNew(sized, costs),
                wishes,
                cost + costs.ofLife(sized, life) - costs.ofLife(offer, life),
                costAlone);
    }

    /** This load of one job, with as many of the others as make the machine cheapest for its work. */
    Load filledFrom(List<Wish> others, Costs costs) {
        if (others.isEmpty()) {
            return this;
        }
        Outlook trial = outlook.copy();
        double start = trial.startOf(wishes.get(0).job());
        trial.book(wishes.get(0), start);
        List<Wish> taken = new ArrayList<>(wishes);
        Load running = this;
        Load best = this;
        int bestCount = 1;
        int misses = 0;
        for (int i = 0; i < others.size() && misses++ < MISSES_IN_A_ROW; i++) {
            Wish other = others.get(i);
            if (!trial.suits(other.job())) {
                continue;
            }
            double at = trial.startOf(other.job());
            boolean waitsTooLong = (at > start && costs.ofWaiting(at) >= other.costAlone() * best.ratio())
                    || at > Patience.left(other, costs);
            if (at > trial.opensAt() && waitsTooLong) {
                continue;
            }
            misses = 0;
            taken.add(other);
            running = new Load(
                    outlook, taken, running.cost + trial.quote(other, at), running.costAlone + other.costAlone());
            trial.book(other, at);
            if (running.ratio() <= best.ratio()) {
                best = running;
                bestCount = taken.size();
            }
        }
        return new Load(outlook, taken.subList(0, bestCount), best.cost, best.costAlone);
    }
}
