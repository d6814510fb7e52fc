package io.jenkins.plugins.flavorfit.engine.policy;

import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Resources;
import io.jenkins.plugins.flavorfit.engine.learn.Arrivals;
import io.jenkins.plugins.flavorfit.engine.learn.Wave;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.util.ArrayList;
import java.util.List;

/** The jobs that may soon arrive, as far as the room that is counted already would not hold them. */
final class Prospects {
    private final Costs costs;
    private final List<Arrivals.Expected> waves;

    Prospects(List<Arrivals.Expected> waves, Costs costs) {
        this.waves = waves;
        this.costs = costs;
    }

    boolean isEmpty() {
        return waves.isEmpty();
    }

    /** The most that the waiting could be worth which any machine spares them, for each hour. */
    double mostWorth() {
        double spared = 0;
        for (Arrivals.Expected wave : waves) {
            for (Wave.Seat seat : wave.seats()) {
                spared += wave.perHour() * seat.sparedMillis();
            }
        }
        return costs.ofWaiting(spared);
    }

    /** What the waiting and booting that an empty machine would spare them is worth, for each hour that it stands by. */
    double worth(Outlook outlook) {
        double worth = 0;
        Resources capacity = outlook.capacity();
        double perMilli = outlook.offer().hourlyCost() / Durations.HOUR;
        for (Arrivals.Expected wave : waves) {
            Resources room = capacity;
            for (int i = 0; i < wave.seats().size() && room.cores() > 0; i++) {
                Wave.Seat seat = wave.seats().get(i);
                Resources needs = outlook.roomOf(seat.job());
                if (room.holds(needs) && outlook.suits(seat.job())) {
                    room = room.minus(needs);
                    double share = Math.max(
                            (double) needs.cores() / capacity.cores(),
                            (double) needs.memoryBytes() / capacity.memoryBytes());
                    worth += wave.perHour() * seat.sparedMillis() * (costs.ofWaiting(1) + share * perMilli);
                }
            }
        }
        return worth;
    }

    /** Counts this room: the jobs that it would hold need no other. */
    void seat(Outlook outlook, Resources free) {
        int kept = 0;
        for (int w = 0; w < waves.size(); w++) {
            Arrivals.Expected wave = waves.get(w);
            List<Wave.Seat> unseated = unseated(wave.seats(), outlook, free);
            if (!unseated.isEmpty()) {
                waves.set(
                        kept++,
                        unseated.size() == wave.seats().size()
                                ? wave
                                : new Arrivals.Expected(unseated, wave.perHour()));
            }
        }
        waves.subList(kept, waves.size()).clear();
    }

    private static List<Wave.Seat> unseated(List<Wave.Seat> seats, Outlook outlook, Resources free) {
        List<Wave.Seat> unseated = null;
        Resources room = free;
        for (int i = 0; i < seats.size(); i++) {
            Job job = seats.get(i).job();
            Resources needs = outlook.roomOf(job);
            if (room.holds(needs) && outlook.suits(job)) {
                room = room.minus(needs);
                unseated = unseated == null ? new ArrayList<>(seats.subList(0, i)) : unseated;
            } else if (unseated != null) {
                unseated.add(seats.get(i));
            }
        }
        return unseated == null ? seats : unseated;
    }
}
