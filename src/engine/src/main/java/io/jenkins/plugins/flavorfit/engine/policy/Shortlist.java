package io.jenkins.plugins.flavorfit.engine.policy;

import io.jenkins.plugins.flavorfit.engine.fit.Job;
import java.util.ArrayList;
import java.util.List;

/** The few machines that are worth pricing exactly for a job. */
final class Shortlist {
    private static final int LENGTH = 4;

    private final List<Outlook> outlooks = new ArrayList<>(LENGTH + 1);
    private final double[] costs = new double[LENGTH + 1];

    private Shortlist() {}

    /** Cheapest first, by a rough price. */
    static List<Outlook> of(Round round, Wish wish, int companions) {
        Shortlist list = new Shortlist();
        Job job = wish.job();
        for (Outlook outlook : round.outlooks) {
            if (outlook.hasRoomFor(job)) {
                int sharers = Math.min(
                        1 + companions, outlook.spare().cores() / job.needs().cores());
                // Of equals, the fullest wins, which keeps large rooms whole.
                double tieBreak = wish.costAlone() * 1e-6 * outlook.spare().cores();
                list.offer(outlook, outlook.roughQuote(wish, outlook.opensAt(), sharers) + tieBreak);
            }
        }
        double patience = Patience.left(wish, round.costs);
        // Waiting must at least come near the best room that is free.
        double bar = Math.min(wish.costAlone(), list.outlooks.isEmpty() ? wish.costAlone() : list.costs[0] * 2);
        for (int i = 0; i < round.outlooks.size() && patience > 0 && bar > 0; i++) {
            Outlook outlook = round.outlooks.get(i);
            if (round.costs.ofWaiting(outlook.nextTurn()) < bar && outlook.suits(job) && !outlook.hasRoomFor(job)) {
                double start = outlook.startOf(job);
                if (start <= patience) {
                    int sharers = Math.min(
                            1 + companions,
                            outlook.capacity().cores() / job.needs().cores());
                    list.offer(outlook, outlook.roughQuote(wish, start, sharers));
                    bar = list.outlooks.size() < LENGTH ? bar : Math.min(bar, list.costs[LENGTH - 1]);
                }
            }
        }
        return list.outlooks;
    }

    private void offer(Outlook outlook, double cost) {
        int at = outlooks.size();
        while (at > 0 && costs[at - 1] > cost) {
            costs[at] = costs[at - 1];
            at--;
        }
        if (at < LENGTH) {
            costs[at] = cost;
            outlooks.add(at, outlook);
            if (outlooks.size() > LENGTH) {
                outlooks.remove(LENGTH);
            }
        }
    }
}
