package io.jenkins.plugins.flavorfit.engine.policy;

import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.pack.Packer;
import io.jenkins.plugins.flavorfit.engine.plan.Budget;
import io.jenkins.plugins.flavorfit.engine.plan.Decision;
import io.jenkins.plugins.flavorfit.engine.plan.Machine;
import io.jenkins.plugins.flavorfit.engine.plan.Plan;
import io.jenkins.plugins.flavorfit.engine.plan.Room;
import io.jenkins.plugins.flavorfit.engine.plan.Snapshot;
import io.jenkins.plugins.flavorfit.engine.plan.Waiting;
import io.jenkins.plugins.flavorfit.engine.plan.Why;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One planning round of the default policy. */
final class FitRound {
    private final Snapshot snapshot;
    private final Budget budget;
    private final Map<String, Room> rooms = new LinkedHashMap<>();
    private final List<Decision> decisions = new ArrayList<>();
    private long reviewAt = Durations.NEVER;
    private boolean capped;

    FitRound(Snapshot snapshot) {
        this.snapshot = snapshot;
        budget = new Budget(snapshot);
        snapshot.machines().stream()
                .filter(Machine::isOpen)
                .forEach(machine -> rooms.put(machine.id(), new Room(machine)));
    }

    Plan plan() {
        List<Job> unplanned = new ArrayList<>();
        for (Waiting waiting : snapshot.waiting()) {
            Room meant = rooms.get(waiting.machineId());
            if (meant != null && meant.holds(waiting.job())) {
                assign(waiting.job(), meant);
            } else {
                unplanned.add(waiting.job());
            }
        }
        List<Job> homeless = new ArrayList<>();
        for (Job job : unplanned) {
            rooms.values().stream()
                    .filter(room -> room.holds(job))
                    .min(Comparator.<Room, Boolean>comparing(room -> !room.isReady())
                            .thenComparingInt(room -> room.free().cores()))
                    .ifPresentOrElse(room -> assign(job, room), () -> keepIfLaunchable(job, homeless));
        }
        Packer.pack(homeless, snapshot.catalog()).forEach(this::launch);
        rooms.values().stream()
                .filter(room -> room.isReady() && room.jobs() == 0)
                .forEach(this::retire);
        return new Plan(decisions, reviewAt);
    }

    private void assign(Job job, Room room) {
        Machine machine = room.machine();
        if (room.isReady()) {
            decisions.add(new Decision.Place(job, machine, new Why.HasRoom(room.free(), room.jobs())));
        } else {
            long ready = machine.requestedAt()
                    + snapshot.experience().bootMillis(machine.offer().template());
            decisions.add(new Decision.Wait(job, machine, new Why.Starting(machine.id(), machine.offer()), ready));
        }
        room.take(job);
    }

    private void keepIfLaunchable(Job job, List<Job> launchable) {
        if (snapshot.catalog().shelf(job).cheapest(job.needs()) != null) {
            launchable.add(job);
            return;
        }
        Reason setback = snapshot.catalog().setback(job);
        decisions.add(
                setback == null
                        ? new Decision.Refuse(job, snapshot.catalog().shortfall(job))
                        : new Decision.Wait(job, null, setback, Durations.NEVER));
    }

    private void launch(Decision.Launch launch) {
        if (budget.admits(launch.offer())) {
            budget.take(launch.offer());
            decisions.add(launch);
        } else {
            capped = snapshot.launchBan() == null;
            Reason obstacle = budget.obstacle(launch.offer());
            launch.jobs().forEach(job -> decisions.add(new Decision.Wait(job, null, obstacle, Durations.NEVER)));
        }
    }

    private void retire(Room room) {
        Machine machine = room.machine();
        long keep = Math.min(
                snapshot.preferences().maxIdleMillis(),
                snapshot.experience().bootMillis(machine.offer().template()));
        long idle = snapshot.now() - machine.idleSince();
        if (capped || idle >= keep) {
            decisions.add(new Decision.Release(machine, capped ? new Why.MakesWay() : new Why.Idle(idle)));
        } else {
            reviewAt = Math.min(reviewAt, machine.idleSince() + keep);
        }
    }
}
