package io.jenkins.plugins.flavorfit.engine.blocks;

import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import io.jenkins.plugins.flavorfit.engine.plan.Allocation;
import io.jenkins.plugins.flavorfit.engine.plan.Decision;
import io.jenkins.plugins.flavorfit.engine.plan.Machine;
import io.jenkins.plugins.flavorfit.engine.plan.Snapshot;
import io.jenkins.plugins.flavorfit.engine.plan.Why;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds each job its node in one round: one with room now, one on which its turn will come, or a new one. */
final class Seating {
    /** Estimates are trusted for so long. Then a job that still waits may get a block after all. */
    private static final long REVIEW_MILLIS = 15 * Durations.SECOND;

    /** The shape of a new node is chosen among so many of the cheapest, for so many of the next jobs. */
    private static final int SHAPES_TRIED = 16;

    private static final int JOBS_TRIED = 128;

    /** The nodes that take jobs, oldest first, with those that this round will request. */
    final List<Lane> nodes;

    /** The jobs that wait for other jobs to end. */
    final List<Need> waitingForRoom = new ArrayList<>();

    private final Snapshot snapshot;
    private final BlockSettings settings;
    private final Lanes lanes;
    private final Order order;
    private final List<Decision> decisions;
    private boolean heldUp;
    private boolean anyWaits;

    Seating(Snapshot snapshot, BlockSettings settings, Lanes lanes, Order order, List<Decision> decisions) {
        this.snapshot = snapshot;
        this.settings = settings;
        this.lanes = lanes;
        this.order = order;
        this.decisions = decisions;
        nodes = lanes.existing();
    }

    /** Whether a job waits for a place under a limit. */
    boolean isHoldingUp() {
        return heldUp;
    }

    long reviewAt() {
        return anyWaits ? snapshot.now() + REVIEW_MILLIS : Durations.NEVER;
    }

    void serve(List<Need> needs) {
        List<Need> left = new ArrayList<>();
        for (Need need : needs) {
            if (!startNow(need) && !refuseIfHopeless(need)) {
                if (left.isEmpty()) {
                    keepRoomIfOverdue(need);
                }
                left.add(need);
            }
        }
        anyWaits = !left.isEmpty();
        for (int i = 0; i < left.size(); i++) {
            planAhead(left.get(i), left.subList(i, left.size()));
        }
    }

    /** On the node that it keeps up least longer, so that the others empty; of those, on the fullest. */
    private boolean startNow(Need need) {
        Lane best = null;
        double least = 0;
        for (Lane lane : nodes) {
            if (lane.canStartNow(need)) {
                double added = lane.offer.hourlyCost() * Math.max(0, need.expectedMillis() - lane.busyUntil());
                if (best == null
                        || added < least
                        || (added == least && lane.free().cores() < best.free().cores())) {
                    best = lane;
                    least = added;
                }
            }
        }
        if (best != null) {
            Reason room = new Why.HasRoom(best.free(), best.neighbours());
            decisions.add(new Decision.Place(
                    need.job(),
                    Objects.requireNonNull(best.machine),
                    new BlockWhy.InTime(room, need.walltimeMillis(), (long) best.endsAt())));
            best.book(need, 0);
        }
        return best != null;
    }

    /** If the longest block that was requested for a job is too short for it once it is up, so will the next be. */
    private boolean refuseIfHopeless(Need need) {
        for (Lane lane : nodes) {
            Machine machine = lane.machine;
            if (machine != null
                    && lane.isReady()
                    && machine.id().equals(need.waiting().machineId())
                    && machine.jobsServed() == 0
                    && need.waiting().reason() instanceof Why.Chosen
                    && lane.isAsLongAsAllowed()
                    && !lane.hasTime(need, 0)
                    && need.walltimeMillis() == need.job().walltimeMillis()
                    && need.offers().stream()
                            .allMatch(offer -> Admission.maxWalltime(offer) <= Admission.maxWalltime(lane.offer))) {
                decisions.add(new Decision.Refuse(
                        need.job(), new BlockWhy.SlowStart(need.walltimeMillis(), (long) lane.endsAt())));
                return true;
            }
        }
        return false;
    }

    /** Otherwise smaller jobs would take the room bit by bit as it comes free. */
    private void keepRoomIfOverdue(Need need) {
        Lane soonest = soonest(need);
        if (soonest != null
                && soonest.isReady()
                && snapshot.now() - need.job().submittedAt() > lanes.delay(soonest.offer)) {
            soonest.keepForOlderJob();
        }
    }

    private @Nullable Lane soonest(Need need) {
        Lane best = null;
        double first = Lane.NO_START;
        for (Lane lane : nodes) {
            double start = lane.startOf(need);
            if (start < first) {
                first = start;
                best = lane;
            }
        }
        return best;
    }

    /** @param rest the job and those behind it */
    private void planAhead(Need need, List<Need> rest) {
        Lane lane = soonest(need);
        double start = lane == null ? Lane.NO_START : lane.startOf(need);
        Reason obstacle = null;
        if (lane == null
                || (!need.offers().isEmpty()
                        && start > lanes.delay(need.offers().get(0)))) {
            List<Offer> allowed = allowed(need, order::obstacle);
            if (allowed.isEmpty() && lane == null) {
                allowed = allowed(need, order::obstacleToSuccessor);
            }
            if (allowed.isEmpty()) {
                obstacle = obstacle(need, start);
            } else {
                Filling filling = Filling.best(allowed, rest.subList(0, Math.min(rest.size(), JOBS_TRIED)), lanes);
                if (pays(filling.offer(), filling.jobs(), need, start)) {
                    lane = request(filling.offer()).get(0);
                    start = lane.opensAt;
                }
            }
        }
        if (obstacle != null) {
            decisions.add(new Decision.Wait(need.job(), lane == null ? null : lane.machine, obstacle, moment(start)));
        } else if (lane != null && lane.machine != null) {
            waitFor(need, lane, lane.machine, start);
        }
        if (lane != null) {
            lane.book(need, start);
        }
    }

    private List<Offer> allowed(Need need, Function<Offer, @Nullable Reason> obstacle) {
        if (order.isFull()) {
            return List.of();
        }
        return need.offers().stream()
                .filter(offer -> obstacle.apply(offer) == null)
                .limit(SHAPES_TRIED)
                .toList();
    }

    /** Null if the job would not be given a node anyway. */
    private @Nullable Reason obstacle(Need need, double start) {
        if (need.offers().isEmpty()) {
            return Objects.requireNonNullElse(
                    snapshot.catalog().setback(need.job()),
                    new Reason.Stated(
                            "the partitions that have the time for it refused a block, and will be tried again"));
        }
        Offer cheapest = need.offers().get(0);
        if (!pays(cheapest, 1, need, start)) {
            return null;
        }
        heldUp |= !order.isBanned();
        Reason obstacle = order.obstacle(cheapest);
        if (start == Lane.NO_START) {
            order.keepCapsFor(cheapest);
        }
        return obstacle;
    }

    /** The work is the same wherever it runs. What another node adds is about the half of a job that it ends on. */
    private boolean pays(Offer offer, int jobs, Need need, double otherwise) {
        return otherwise == Lane.NO_START
                || snapshot.preferences().waitCost() * (otherwise - lanes.delay(offer)) * jobs
                        > offer.hourlyCost() * settings.granularity() * need.expectedMillis() / 2;
    }

    List<Lane> request(Offer offer) {
        List<Lane> added = lanes.oneStep(offer);
        added.forEach(order::add);
        nodes.addAll(added);
        return added;
    }

    private void waitFor(Need need, Lane lane, Machine machine, double start) {
        Allocation allocation = Objects.requireNonNull(machine.allocation());
        if (!allocation.hasStarted()) {
            long told = allocation.startsAt();
            long expected = told == Durations.NEVER
                    ? moment(start)
                    : Math.max(told, snapshot.now()) + (long) (start - lane.opensAt);
            decisions.add(new Decision.Wait(
                    need.job(), machine, new Why.Queued(allocation.block(), machine.offer()), expected));
        } else if (lane.isReady()) {
            waitingForRoom.add(need);
            decisions.add(new Decision.Wait(need.job(), machine, new Why.RoomSoon(machine.id()), moment(start)));
        } else {
            decisions.add(new Decision.Wait(
                    need.job(), machine, new Why.Starting(machine.id(), machine.offer()), moment(start)));
        }
    }

    private long moment(double start) {
        return start == Lane.NO_START ? Durations.NEVER : snapshot.now() + (long) start;
    }
}
