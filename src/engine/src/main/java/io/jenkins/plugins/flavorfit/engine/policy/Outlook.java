package io.jenkins.plugins.flavorfit.engine.policy;

import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import io.jenkins.plugins.flavorfit.engine.fit.Resources;
import io.jenkins.plugins.flavorfit.engine.learn.Spread;
import io.jenkins.plugins.flavorfit.engine.plan.Machine;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The expected future of one machine, real or only considered, as a round books jobs on it. Times are milliseconds from
 * now. Most machines play no part in most rounds, so whatever takes work is left until it is asked for.
 */
final class Outlook {
    /** A job that is expected to hold room until its end. */
    private record Stay(Resources room, double end) {}

    private record Booking(Spread runtime, double start) {}

    private final Costs costs;
    private final Offer offer;
    private final @Nullable Machine machine;
    private final Resources capacity;
    private final double opensAt;
    private @Nullable String scope;

    private Resources freeAtOpening;
    /** What stays free from the opening on, whatever is booked for later. */
    private Resources spare;
    /** The latest booked start, and the room that is free then. */
    private double cursor;

    private Resources freeAtCursor;
    /** Those that hold room at the cursor, latest end first. */
    private @Nullable List<Stay> stays;

    private @Nullable Spread end;
    /** The bookings that {@link #end} does not include yet. */
    private List<Booking> unsummed = List.of();

    private int neighbours;
    private int jobs;
    private int jobsLeft;

    private Outlook(Costs costs, Offer offer, @Nullable Machine machine, double opensAt) {
        this.costs = costs;
        this.offer = offer;
        this.machine = machine;
        this.opensAt = opensAt;
        capacity = machine == null ? offer.usable() : machine.capacity();
        scope = machine == null ? null : machine.scope();
        spare = machine == null ? capacity : machine.isTakenExclusively() ? capacity.minus(capacity) : machine.free();
        freeAtOpening = spare;
        freeAtCursor = spare;
        cursor = opensAt;
        jobs = tenants().size();
        neighbours = jobs;
        jobsLeft = costs.jobsLeft(offer, machine == null ? 0 : machine.jobsServed());
    }

    static Outlook of(Machine machine, Costs costs) {
        if (machine.phase() == Machine.Phase.READY) {
            return new Outlook(costs, machine.offer(), machine, 0);
        }
        double left = machine.requestedAt() + costs.boot(machine.offer()) - costs.now();
        // The longer that it is overdue, the longer it may yet take.
        return new Outlook(costs, machine.offer(), machine, Math.max(1, Math.abs(left)));
    }

    static Outlook ofNew(Offer offer, Costs costs) {
        return new Outlook(costs, offer, null, costs.boot(offer));
    }

    /** A copy to try bookings on. */
    Outlook copy() {
        Outlook copy = new Outlook(costs, offer, machine, opensAt);
        copy.scope = scope;
        copy.freeAtOpening = freeAtOpening;
        copy.spare = spare;
        copy.cursor = cursor;
        copy.freeAtCursor = freeAtCursor;
        copy.stays = new ArrayList<>(stays());
        copy.end = end();
        copy.jobs = jobs;
        copy.jobsLeft = jobsLeft;
        return copy;
    }

    Offer offer() {
        return offer;
    }

    boolean exists() {
        return machine != null;
    }

    /** Only for one that {@link #exists}. */
    Machine machine() {
        return Objects.requireNonNull(machine);
    }

    List<Machine.Tenant> tenants() {
        return machine == null ? List.of() : machine.tenants();
    }

    double opensAt() {
        return opensAt;
    }

    boolean isReady() {
        return opensAt == 0;
    }

    /** Whether nothing runs on it and nothing is booked. */
    boolean isEmpty() {
        return jobs == 0;
    }

    /** The jobs that hold room at its opening. */
    int neighbours() {
        return neighbours;
    }

    Resources capacity() {
        return capacity;
    }

    Resources freeAtOpening() {
        return freeAtOpening;
    }

    Resources spare() {
        return spare;
    }

    /** Whether it may run this job at all, if it had the room. */
    boolean suits(Job job) {
        return jobsLeft > 0
                && capacity.holds(job.needs())
                && (scope == null || scope.equals(job.scope()))
                && offer.serves(job);
    }

    /** Whether the job can start at its opening and delay no booking. */
    boolean hasRoomFor(Job job) {
        return spare.holds(roomOf(job)) && suits(job);
    }

    Resources roomOf(Job job) {
        return job.demand().exclusive() ? capacity : job.needs();
    }

    /** No job that lacks room at its opening can start before this. */
    double nextTurn() {
        List<Stay> staying = stays();
        return freeAtCursor.cores() > spare.cores() || staying.isEmpty()
                ? cursor
                : staying.get(staying.size() - 1).end();
    }

    /** For a job that it suits. */
    double startOf(Job job) {
        Resources room = roomOf(job);
        if (spare.holds(room)) {
            return opensAt;
        }
        double start = cursor;
        Resources free = freeAtCursor;
        List<Stay> staying = stays();
        for (int i = staying.size() - 1; i >= 0 && !free.holds(room); i--) {
            free = free.plus(staying.get(i).room());
            start = staying.get(i).end();
        }
        return Math.max(start, opensAt + 1);
    }

    /** What booking a job would add to the bill and the waiting. */
    double quote(Wish wish, double start) {
        double before = end().mean();
        double after = end().max(wish.runtime().plus(start)).mean();
        if (machine == null) {
            return costs.ofLife(offer, after) - (jobs == 0 ? 0 : costs.ofLife(offer, before)) + costs.ofWaiting(start);
        }
        double age = (double) (costs.now() - machine.requestedAt());
        double bill = costs.ofLife(offer, age + after) - costs.ofLife(offer, age + before);
        return Followers.shareOf(bill, after - before, wish, offer, costs) + costs.ofWaiting(start);
    }

    /** About {@link #quote}, at far less cost, if so many jobs were to share the longer life. */
    double roughQuote(Wish wish, double start, int sharers) {
        List<Stay> staying = stays();
        double lastEnd = staying.isEmpty() ? cursor : staying.get(0).end();
        return offer.hourlyCost() * Math.max(0, start + wish.runtime().mean() - lastEnd) / Durations.HOUR / sharers
                + costs.ofWaiting(start);
    }

    void book(Wish wish, double start) {
        Resources room = roomOf(wish.job());
        List<Stay> staying = stays();
        if (start > opensAt) {
            while (!staying.isEmpty() && !freeAtCursor.holds(room)) {
                freeAtCursor =
                        freeAtCursor.plus(staying.remove(staying.size() - 1).room());
            }
            cursor = start;
            freeAtCursor = freeAtCursor.minus(room);
            spare = spare.least(freeAtCursor);
        } else {
            freeAtCursor = freeAtCursor.minus(room);
            spare = spare.minus(room);
            freeAtOpening = freeAtOpening.minus(room);
            neighbours++;
        }
        Stay stay = new Stay(room, Math.max(cursor, start + wish.runtime().mean()));
        int at = 0;
        while (at < staying.size() && staying.get(at).end() > stay.end()) {
            at++;
        }
        staying.add(at, stay);
        unsummed = unsummed.isEmpty() ? new ArrayList<>() : unsummed;
        unsummed.add(new Booking(wish.runtime(), start));
        scope = wish.job().scope();
        jobs++;
        jobsLeft--;
    }

    /** Starts a job that will have ended before the later bookings need its room. */
    void squeezeIn(Wish wish) {
        freeAtOpening = freeAtOpening.minus(roomOf(wish.job()));
        spare = spare.least(freeAtOpening);
        neighbours++;
        jobs++;
        jobsLeft--;
    }

    /** The room that is expected to be free by then. */
    Resources freeBy(double moment) {
        if (moment < cursor) {
            return spare;
        }
        Resources free = freeAtCursor;
        List<Stay> staying = stays();
        for (int i = staying.size() - 1; i >= 0 && staying.get(i).end() <= moment; i--) {
            free = free.plus(staying.get(i).room());
        }
        return free;
    }

    double expectedEnd(Machine.Tenant tenant) {
        return Math.max(opensAt, costs.runtime(tenant.job()).meanAfter((double) (costs.now() - tenant.since())));
    }

    private List<Stay> stays() {
        if (stays == null) {
            List<Machine.Tenant> tenants = tenants();
            stays = new ArrayList<>(tenants.size() + 1);
            for (Machine.Tenant tenant : tenants) {
                stays.add(new Stay(roomOf(tenant.job()), expectedEnd(tenant)));
            }
            stays.sort((a, b) -> Double.compare(b.end(), a.end()));
        }
        return stays;
    }

    /** When its last job ends. */
    Spread end() {
        if (end == null) {
            end = Spread.exactly(opensAt);
            for (Machine.Tenant tenant : tenants()) {
                end = end.max(costs.runtime(tenant.job()).after((double) (costs.now() - tenant.since())));
            }
        }
        if (!unsummed.isEmpty()) {
            for (Booking booking : unsummed) {
                end = end.max(booking.runtime().plus(booking.start()));
            }
            unsummed.clear();
        }
        return end;
    }
}
