package io.jenkins.plugins.flavorfit.engine.policy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Serves the queue while no limit binds: each job gets whichever is cheapest of room now, room soon and a new machine. */
final class FreeChoice {
    /** How many jobs behind one are considered as its company. */
    private static final int COMPANIONS = 128;
    /** Room that is free now and costs this little, against a machine of its own, is taken without looking further. */
    private static final double BARGAIN = 0.25;

    private FreeChoice() {}

    /** Returns false, with the round spoiled, if a limit forbids a launch. */
    static boolean serve(Round round) {
        Deque<Wish> left = new ArrayDeque<>(Promises.keep(round));
        List<Wish> others = new ArrayList<>();
        while (!left.isEmpty() || !others.isEmpty()) {
            while (others.size() <= COMPANIONS && !left.isEmpty()) {
                others.add(left.removeFirst());
            }
            Load load = serve(round, others.remove(0), others);
            if (load == null) {
                return false;
            }
            for (Wish served : load.wishes().subList(1, load.wishes().size())) {
                others.removeIf(wish -> wish.position() == served.position());
            }
        }
        return true;
    }

    /** A machine is paid for until its last job ends, so jobs of like length are tried together first. */
    private static List<Wish> endingTogether(Wish first, List<Wish> others) {
        List<Wish> sorted = new ArrayList<>(others);
        sorted.sort(Comparator.comparingDouble(first::unlikeness));
        return sorted;
    }

    private static @Nullable Load serve(Round round, Wish first, List<Wish> others) {
        Load best = null;
        Outlook roomy = null;
        for (Outlook outlook : Shortlist.of(round, first, others.size())) {
            Load load = Load.of(outlook, first);
            if (outlook.isReady() && outlook.hasRoomFor(first.job())) {
                roomy = outlook;
                if (load.ratio() < BARGAIN && !others.isEmpty()) {
                    round.book(load);
                    return load;
                }
            }
            load = load.filledFrom(others, round.costs);
            best = best == null || load.ratio() < best.ratio() ? load : best;
        }
        Load bought =
                Objects.requireNonNull(Purchase.best(first, endingTogether(first, others), offer -> true, round.costs));
        if (best != null && best.ratio() <= bought.ratio()) {
            round.book(best);
            return best;
        }
        if (!round.budget.admits(bought.outlook().offer())) {
            return null;
        }
        if (!Gathering.holdsBack(round, bought)) {
            round.buy(bought, roomy);
        }
        return bought;
    }
}
