package io.jenkins.plugins.flavorfit.engine.policy;

import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import io.jenkins.plugins.flavorfit.engine.fit.Resources;
import io.jenkins.plugins.flavorfit.engine.learn.Arrivals;
import io.jenkins.plugins.flavorfit.engine.plan.Preferences;
import io.jenkins.plugins.flavorfit.engine.plan.Why;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps an idle machine, or launches one ahead, while recent arrivals say that it will spare more than it costs. */
final class SpareRoom {
    /** Lets the next stage of a pipeline reach the queue. */
    private static final long SHORTEST_IDLE_MILLIS = 2 * Durations.SECOND;

    private static final long SHORTEST_REVIEW_MILLIS = 5 * Durations.SECOND;
    /** With coarse billing a machine goes this long before its next period, since deleting takes time. */
    private static final long DELETION_MILLIS = Durations.MINUTE;

    private static final int MOST_LAUNCHES_AHEAD = 8;
    /** A machine that is launched ahead must be worth this many times its price, since it also has to boot. */
    private static final double MARGIN_AHEAD = 2;
    /** Room that jobs will leave within this share of a boot is as good as free. */
    private static final double FREED_IN_BOOTS = 0.3;

    private final Round round;
    private final Costs costs;
    private final Preferences preferences;
    private final Arrivals arrivals;
    private final WarmPool warm;

    SpareRoom(Round round) {
        this.round = round;
        costs = round.costs;
        warm = new WarmPool(round);
        preferences = round.snapshot.preferences();
        arrivals = round.snapshot.experience().arrivals();
    }

    void review() {
        List<Outlook> idle = new ArrayList<>();
        for (Outlook outlook : round.outlooks) {
            if (outlook.isEmpty() && outlook.isReady()) {
                idle.add(outlook);
            }
        }
        if (!idle.isEmpty()) {
            reviewIdle(idle);
        }
        warm.fill();
        if (!round.isHoldingUp()
                && preferences.launchAhead()
                && arrivals.isEstablished()
                && preferences.maxIdleMillis() > 0
                && round.budget.hasMachineLeft()) {
            // Only an arrival is news that more may come. Otherwise a machine just released could be launched again.
            round.wishes.stream()
                    .filter(wish -> wish.waiting().reason() == null && wish.alone() != null)
                    .findFirst()
                    .ifPresent(this::launchAhead);
        }
    }

    private void reviewIdle(List<Outlook> idle) {
        // The dearest go first, so that the cheapest are left to make up a minimum.
        idle.sort(Comparator.comparingDouble(outlook -> -outlook.offer().hourlyCost()));
        idle.removeIf(this::isSettledByTheClock);
        if (idle.isEmpty()) {
            return;
        }
        Prospects prospects = new Prospects(arrivals.expectedAt(costs.now()), costs);
        if (mostRewarding(idle, prospects) == null) {
            return;
        }
        for (Outlook outlook : round.outlooks) {
            if (!prospects.isEmpty() && !idle.contains(outlook)) {
                count(outlook, FREED_IN_BOOTS, prospects);
            }
        }
        for (Outlook kept = mostRewarding(idle, prospects); kept != null; kept = mostRewarding(idle, prospects)) {
            idle.remove(kept);
            prospects.seat(kept, kept.capacity());
            round.reviewAfter((double) Math.min(
                    preferences.maxIdleMillis() - idleMillis(kept),
                    SHORTEST_REVIEW_MILLIS + arrivals.quietMillis(costs.now()) / 8));
        }
    }

    /** Releases one that has reached the limit, and keeps one that costs nothing for now. */
    private boolean isSettledByTheClock(Outlook outlook) {
        long idle = idleMillis(outlook);
        if (idle >= preferences.maxIdleMillis()) {
            release(outlook, new Why.Idle(idle));
            return true;
        }
        long margin = Math.min(DELETION_MILLIS, round.snapshot.billing().stepMillis() / 10);
        long free = Math.max(SHORTEST_IDLE_MILLIS - idle, costs.prepaid(outlook.machine()) - margin);
        if (free > 0) {
            round.reviewAfter((double) Math.min(free, preferences.maxIdleMillis() - idle));
        }
        return free > 0;
    }

    /** Releases those that do not pay, and returns the best of the rest. */
    private @Nullable Outlook mostRewarding(List<Outlook> idle, Prospects prospects) {
        record Kind(Offer offer, @Nullable String scope) {}
        Map<Kind, Double> rewards = new HashMap<>();
        Outlook best = null;
        double most = 0;
        for (Outlook outlook : List.copyOf(idle)) {
            double reward = rewards.computeIfAbsent(
                    new Kind(outlook.offer(), outlook.machine().scope()),
                    kind -> prospects.worth(outlook) / kind.offer().hourlyCost());
            if (reward < 1) {
                idle.remove(outlook);
                release(outlook, new Why.NotWorthKeeping(idleMillis(outlook)));
            } else if (reward > most) {
                most = reward;
                best = outlook;
            }
        }
        return best;
    }

    private void launchAhead(Wish arrival) {
        double boot = costs.boot(Objects.requireNonNull(arrival.alone()));
        Prospects prospects = new Prospects(arrivals.expectedAt(costs.now() + (long) boot), costs);
        for (int i = 0; i < round.outlooks.size() && !prospects.isEmpty(); i++) {
            count(round.outlooks.get(i), 1, prospects);
        }
        for (int i = 0; i < MOST_LAUNCHES_AHEAD && !prospects.isEmpty(); i++) {
            Outlook best = null;
            double most = 0;
            double ceiling = prospects.mostWorth();
            for (Offer offer : arrival.shelf().worthBuying(arrival.job().needs().diskBytes() > 0)) {
                if (ceiling - MARGIN_AHEAD * offer.hourlyCost() <= most) {
                    break;
                }
                Outlook outlook = Outlook.ofNew(offer.sizedFor(List.of(arrival.job())), costs);
                double gain = round.budget.admits(outlook.offer())
                        ? prospects.worth(outlook) - MARGIN_AHEAD * offer.hourlyCost()
                        : 0;
                if (gain > most) {
                    most = gain;
                    best = outlook;
                }
            }
            if (best == null) {
                return;
            }
            round.launchAhead(best.offer(), new Why.Ahead(best.offer(), prospects.worth(best)));
            prospects.seat(best, best.capacity());
        }
    }

    /** Counts the room that will be free within this share of a boot. */
    private void count(Outlook outlook, double boots, Prospects prospects) {
        Resources free = outlook.freeBy(outlook.opensAt() + boots * costs.boot(outlook.offer()));
        if (free.cores() > 0) {
            prospects.seat(outlook, free);
        }
    }

    private void release(Outlook outlook, Reason reason) {
        if (!warm.needs(outlook)) {
            round.release(outlook, reason);
        }
    }

    private long idleMillis(Outlook outlook) {
        return costs.now() - outlook.machine().idleSince();
    }
}
