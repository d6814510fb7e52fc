package io.jenkins.plugins.flavorfit.engine.blocks;

import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.cloud.Block;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Resources;
import io.jenkins.plugins.flavorfit.engine.learn.Arrivals;
import io.jenkins.plugins.flavorfit.engine.learn.Wave;
import io.jenkins.plugins.flavorfit.engine.plan.Allocation;
import io.jenkins.plugins.flavorfit.engine.plan.Decision;
import io.jenkins.plugins.flavorfit.engine.plan.Machine;
import io.jenkins.plugins.flavorfit.engine.plan.Snapshot;
import io.jenkins.plugins.flavorfit.engine.plan.Why;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Cancels the blocks that have nothing to do, unless recent arrivals say that they will spare more than they cost. */
final class Standby {
    /** Lets the next stage of a pipeline reach the queue. */
    private static final long SHORTEST_IDLE_MILLIS = 2 * Durations.SECOND;

    private static final long SHORTEST_REVIEW_MILLIS = 5 * Durations.SECOND;
    private static final Reason NOT_NEEDED =
            new Reason.Stated("its block is still pending, and no job waits for it any more");
    private static final Reason OUT_OF_TIME = new Reason.Stated("it is idle, and its block is about to end");

    private final Snapshot snapshot;
    private final BlockSettings settings;
    private final Seating seating;
    private final List<Decision> decisions;

    /** What is left of each expected wave once the nodes that stay have seated what they can. */
    private @Nullable List<Arrivals.Expected> unseated;

    private long reviewAt = Durations.NEVER;

    Standby(Snapshot snapshot, BlockSettings settings, Seating seating, List<Decision> decisions) {
        this.snapshot = snapshot;
        this.settings = settings;
        this.seating = seating;
        this.decisions = decisions;
    }

    /** Returns when to look again. */
    long review() {
        Map<String, List<Lane>> unused = new LinkedHashMap<>();
        for (Lane lane : seating.nodes) {
            if (lane.machine != null) {
                unused.computeIfAbsent(allocation(lane).block().id(), id -> new ArrayList<>())
                        .add(lane);
            }
        }
        unused.values().removeIf(block -> !block.stream().allMatch(Lane::isEmpty));
        for (Machine machine : snapshot.machines()) {
            if (!machine.tenants().isEmpty() || machine.standing() == Machine.Standing.KEPT) {
                unused.remove(Block.idOf(machine.id()));
            }
        }
        List<Lane> staying = new ArrayList<>(seating.nodes);
        unused.values().forEach(staying::removeAll);
        // Those with the most time left are kept first.
        unused.values().stream()
                .sorted(Comparator.comparingDouble(block -> -block.get(0).endsAt()))
                .forEach(block -> {
                    Reason reason = allocation(block.get(0)).hasStarted()
                            ? whyRelease(block, staying)
                            : whyCancel(block.get(0));
                    if (reason != null) {
                        block.forEach(lane ->
                                decisions.add(new Decision.Release(Objects.requireNonNull(lane.machine), reason)));
                    }
                });
        return reviewAt;
    }

    private static Allocation allocation(Lane lane) {
        return Objects.requireNonNull(Objects.requireNonNull(lane.machine).allocation());
    }

    /** Its place in the queue costs nothing, and a job that waits for others to end may yet need it. */
    private @Nullable Reason whyCancel(Lane node) {
        boolean mayHelp = seating.waitingForRoom.stream().anyMatch(need -> node.startOf(need) != Lane.NO_START);
        return mayHelp && !seating.isHoldingUp() ? null : NOT_NEEDED;
    }

    private @Nullable Reason whyRelease(List<Lane> block, List<Lane> staying) {
        long now = snapshot.now();
        long since = block.stream()
                .map(lane -> Objects.requireNonNull(lane.machine))
                .mapToLong(machine -> Math.max(machine.idleSince(), machine.billedFrom()))
                .max()
                .orElseThrow();
        long idle = now - since;
        long usable = (long) block.get(0).endsAt() - settings.reserveMillis();
        if (seating.isHoldingUp()) {
            return new Why.MakesWay();
        }
        if (idle >= snapshot.preferences().maxIdleMillis() || usable <= 0) {
            return usable <= 0 ? OUT_OF_TIME : new Why.Idle(idle);
        }
        if (idle >= SHORTEST_IDLE_MILLIS && !isWorthKeeping(block, staying, idle)) {
            return new Why.NotWorthKeeping(idle);
        }
        long pause = idle < SHORTEST_IDLE_MILLIS ? SHORTEST_IDLE_MILLIS - idle : SHORTEST_REVIEW_MILLIS + idle / 8;
        reviewAt = Math.min(
                reviewAt,
                now + Math.min(pause, Math.min(usable, snapshot.preferences().maxIdleMillis() - idle)));
        return null;
    }

    private boolean isWorthKeeping(List<Lane> block, List<Lane> staying, long idle) {
        List<Arrivals.Expected> before = unseated != null
                ? unseated
                : without(snapshot.experience().arrivals().expectedAt(snapshot.now()), staying);
        List<Arrivals.Expected> after = without(before, block);
        double worth = snapshot.preferences().waitCost() * (waiting(before) - waiting(after)) / Durations.HOUR;
        boolean worthIt = worth >= block.size() * block.get(0).offer.hourlyCost();
        unseated = worthIt ? after : before;
        return worthIt;
    }

    /** The milliseconds of waiting an hour that seats for these would spare. */
    private static double waiting(List<Arrivals.Expected> waves) {
        return waves.stream()
                .mapToDouble(wave -> wave.perHour()
                        * wave.seats().stream()
                                .mapToDouble(Wave.Seat::sparedMillis)
                                .sum())
                .sum();
    }

    private List<Arrivals.Expected> without(List<Arrivals.Expected> waves, List<Lane> nodes) {
        List<Arrivals.Expected> rest = new ArrayList<>();
        for (Arrivals.Expected wave : waves) {
            List<Wave.Seat> seats = wave.seats();
            for (int i = 0; i < nodes.size() && !seats.isEmpty(); i++) {
                seats = without(seats, nodes.get(i));
            }
            rest.add(new Arrivals.Expected(seats, wave.perHour()));
        }
        return rest;
    }

    private List<Wave.Seat> without(List<Wave.Seat> seats, Lane node) {
        List<Wave.Seat> rest = new ArrayList<>();
        Resources room = node.free();
        int places = settings.jobsPerNode() == 0 ? Integer.MAX_VALUE : settings.jobsPerNode() - node.neighbours();
        for (Wave.Seat seat : seats) {
            Job job = seat.job();
            if (places > 0 && room.holds(node.roomOf(job)) && node.suits(job) && hasTime(node, job)) {
                room = room.minus(node.roomOf(job));
                places--;
            } else {
                rest.add(seat);
            }
        }
        return rest;
    }

    private boolean hasTime(Lane node, Job job) {
        return node.endsAt() - settings.reserveMillis()
                >= (double) Math.max(job.walltimeMillis(), Admission.guess(job, snapshot, settings));
    }
}
