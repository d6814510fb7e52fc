package io.jenkins.plugins.flavorfit.replay.simulation;

import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.control.CloudPort;
import io.jenkins.plugins.flavorfit.engine.control.Controller;
import io.jenkins.plugins.flavorfit.engine.control.Host;
import io.jenkins.plugins.flavorfit.engine.control.Ports;
import io.jenkins.plugins.flavorfit.engine.control.Settings;
import io.jenkins.plugins.flavorfit.engine.control.Store;
import io.jenkins.plugins.flavorfit.engine.control.Timing;
import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.plan.Machine;
import io.jenkins.plugins.flavorfit.engine.plan.Planner;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.replay.input.TraceJob;
import io.jenkins.plugins.flavorfit.replay.outcome.JobRun;
import io.jenkins.plugins.flavorfit.replay.outcome.Ledger;
import io.jenkins.plugins.flavorfit.replay.outcome.Reasons;
import io.jenkins.plugins.flavorfit.replay.outcome.Schedule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One replay. The controller hears of a job when it is submitted, and of its runtime only by its ending. */
public final class Simulation implements Host {
    /** A job that has been submitted and has not started. */
    private record Queued(int position, long runtimeMillis) {}

    private final List<TraceJob> jobs;
    private final Agenda agenda = new Agenda();
    private final Ledger ledger;
    private final Controller controller;
    private final Map<String, Queued> queued = new HashMap<>();
    private final List<String> placed = new ArrayList<>();
    private final JobRun[] runs;
    private final Reasons reasons = new Reasons();
    private final boolean keepsMachinesUp;
    private int submitted;
    private int ended;
    private long launched;

    private Simulation(List<TraceJob> jobs, Supply supply, Settings settings, Planner planner) {
        this.jobs = jobs;
        runs = new JobRun[jobs.size()];
        keepsMachinesUp = settings.templates().stream()
                .anyMatch(template -> template.upkeep().minMachines() > 0);
        ledger = new Ledger(settings.billing());
        CloudPort cloud = new SimulatedCloud(agenda, supply, ledger);
        controller = new Controller(
                settings.with(Timing.simulated(supply.bootMillis())),
                planner,
                new Ports(agenda::now, () -> "m" + ++launched, cloud, this, Store.NONE));
    }

    /** @param jobs in order of submission, from time 0 */
    public static Schedule replay(
            List<TraceJob> jobs, List<Flavor> flavors, Settings settings, Planner planner, long bootMillis) {
        return replay(jobs, Supply.of(flavors, bootMillis), settings, planner, Progress.IGNORED);
    }

    /** @param jobs in order of submission, from time 0 */
    public static Schedule replay(
            List<TraceJob> jobs, Supply supply, Settings settings, Planner planner, Progress progress) {
        return new Simulation(jobs, supply, settings, planner).run(progress);
    }

    private Schedule run(Progress progress) {
        long review = 0;
        while (submitted < jobs.size() || !queued.isEmpty() || !controller.isEmpty()) {
            long next = Math.min(review, Math.min(agenda.nextDue(), nextSubmit()));
            if (next >= Durations.NEVER) {
                throw new IllegalStateException("The policy stopped with jobs waiting or machines running");
            }
            agenda.advanceTo(next);
            while (nextSubmit() == next) {
                TraceJob job = jobs.get(submitted);
                queued.put(job.job().id(), new Queued(submitted++, job.runtimeMillis()));
                controller.submit(job.job());
            }
            int endedBefore = ended;
            // Otherwise those would be paid for without end.
            controller.setRetiring(keepsMachinesUp && ended == jobs.size());
            review = Math.max(next + 1, controller.step());
            placed.forEach(controller::started);
            placed.clear();
            if (keepsMachinesUp && ended == jobs.size() && endedBefore < ended) {
                review = next + 1;
            }
            progress.reached((double) (submitted - queued.size()) / Math.max(1, jobs.size()));
        }
        return new Schedule(Arrays.asList(runs), ledger.machines());
    }

    private long nextSubmit() {
        return submitted < jobs.size() ? jobs.get(submitted).job().submittedAt() : Durations.NEVER;
    }

    @Override
    public void place(Job job, Machine machine, Reason reason) {
        Queued entry = Objects.requireNonNull(queued.remove(job.id()));
        runs[entry.position()] = JobRun.done(job, agenda.now(), agenda.now() + entry.runtimeMillis(), machine.id())
                .placedBecause(reasons.shared(reason));
        placed.add(job.id());
        agenda.after(entry.runtimeMillis(), () -> {
            ended++;
            controller.finished(job.id());
        });
    }

    @Override
    public void refuse(Job job, Reason reason) {
        Queued entry = Objects.requireNonNull(queued.remove(job.id()));
        ended++;
        runs[entry.position()] = JobRun.neverStarted(
                job, JobRun.Status.UNPLACEABLE, reason.text().intern());
    }

    @Override
    public void launching(Machine machine, Reason reason) {
        ledger.launching(machine.id(), reason);
    }

    @Override
    public boolean confirmRelease(Machine machine) {
        return machine.tenants().isEmpty();
    }

    @Override
    public void releasing(Machine machine, Reason reason) {
        if (!machine.tenants().isEmpty()) {
            throw new IllegalStateException(machine.id() + " was released under running jobs");
        }
    }
}
