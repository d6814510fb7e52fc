package io.jenkins.plugins.flavorfit.engine.policy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Serves the queue strictly in its order while a cap, a quota or a failure limits launches. */
final class Rationing {
    private static final int COMPANIONS = 128;

    private final Round round;
    private final Reservation reservation;
    private final List<Outlook> roomy = new ArrayList<>();
    private final Set<Wish> bought = Collections.newSetFromMap(new IdentityHashMap<>());

    Rationing(Round round) {
        this.round = round;
        reservation = new Reservation(round);
        round.outlooks.stream()
                .filter(outlook -> outlook.freeAtOpening().cores() > 0)
                .forEach(roomy::add);
    }

    static boolean isNeeded(Round round) {
        if (round.wishes.isEmpty()) {
            return false;
        }
        return !round.budget.hasMachineLeft()
                || round.wishes.stream()
                        .anyMatch(wish -> wish.alone() == null || wish.waiting().isHeldUp());
    }

    void serve() {
        Outlook outgrown = Outgrowing.machineToTrade(round);
        if (outgrown != null) {
            reservation.drain(outgrown, round.wishes.get(0));
        }
        for (int i = 0; i < round.wishes.size(); i++) {
            Wish wish = round.wishes.get(i);
            if (!bought.contains(wish) && !takesRoom(wish) && !getsMachine(wish, i)) {
                reservation.hold(wish);
            }
        }
    }

    private boolean takesRoom(Wish wish) {
        Outlook promised = round.promisedTo(wish);
        // Taking a machine that was launched for others would leave them without one that fits.
        if (promised != null
                && !promised.isReady()
                && Promises.overdueIn(promised, round.costs) > 0
                && promised.suits(wish.job())
                && reservation.lets(wish, promised)) {
            round.book(promised, wish, promised.opensAt());
            round.reviewAfter(Promises.overdueIn(promised, round.costs));
            return true;
        }
        Outlook best = null;
        double least = Double.POSITIVE_INFINITY;
        for (Outlook outlook : roomy) {
            if (!outlook.freeAtOpening().holds(outlook.roomOf(wish.job()))
                    || !outlook.suits(wish.job())
                    || !reservation.lets(wish, outlook)) {
                continue;
            }
            double cost = outlook.equals(promised) ? -1 : outlook.roughQuote(wish, outlook.opensAt(), 1);
            // Room is scarce, so none that is ready is left unused.
            if (best == null || (outlook.isReady() == best.isReady() ? cost < least : outlook.isReady())) {
                best = outlook;
                least = cost;
            }
        }
        if (best == null) {
            return false;
        }
        if (best.hasRoomFor(wish.job())) {
            round.book(best, wish, best.opensAt());
        } else {
            round.place(best, wish);
            best.squeezeIn(wish);
        }
        return true;
    }

    private boolean getsMachine(Wish wish, int position) {
        if (!round.budget.hasMachineLeft() || wish.shelf().cheapest(wish.job().needs(), reservation::admits) == null) {
            return false;
        }
        List<Wish> behind = round.wishes.subList(position + 1, round.wishes.size());
        List<Wish> others = behind.stream()
                .filter(other -> other.goesWith(wish) && !bought.contains(other))
                .limit(COMPANIONS)
                .toList();
        Load load = Purchase.best(wish, others, reservation::admits, round.costs);
        if (load == null) {
            return false;
        }
        int share = Math.min(1 + others.size(), (int) Math.ceil((1.0 + behind.size()) / round.budget.machinesLeft()));
        if (load.wishes().size() < share) {
            load = Objects.requireNonNullElse(
                    FairShare.machineFor(wish, others.subList(0, share - 1), reservation::admits, round.costs), load);
        }
        round.buy(load, null);
        reservation.launched(load.outlook().offer());
        roomy.add(load.outlook());
        bought.addAll(load.wishes());
        return true;
    }
}
