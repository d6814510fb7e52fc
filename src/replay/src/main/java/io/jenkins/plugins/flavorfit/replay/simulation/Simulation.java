package io.jenkins.plugins.flavorfit.replay.simulation;

import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.blocks.Admission;
import io.jenkins.plugins.flavorfit.engine.cloud.Failure;
import io.jenkins.plugins.flavorfit.engine.cloud.Instance;
import io.jenkins.plugins.flavorfit.engine.control.CloudPort;
import io.jenkins.plugins.flavorfit.engine.control.Controller;
import io.jenkins.plugins.flavorfit.engine.control.Host;
import io.jenkins.plugins.flavorfit.engine.control.Ports;
import io.jenkins.plugins.flavorfit.engine.control.Settings;
import io.jenkins.plugins.flavorfit.engine.control.Store;
import io.jenkins.plugins.flavorfit.engine.control.Timing;
import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.plan.Allocation;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One replay. The controller hears of a job when it is submitted, and of its runtime only by its ending. */
public final class Simulation implements Host {
    /** Each doubles the time that a job is given, up to the partition's maximum. */
    private static final int MAX_TIME_OUTS = 8;

    /** One try at running a job, after so many were lost with their machines. */
    private record Attempt(int position, int losses) {}

    private final List<TraceJob> jobs;
    private final Agenda agenda = new Agenda();
    private final Ledger ledger;
    private final Controller controller;
    private final Sizer sizer;
    private final Progress progress;
    private final Map<String, Attempt> queued = new HashMap<>();
    private final Map<String, Attempt> running = new HashMap<>();
    private final List<String> placed = new ArrayList<>();
    private final JobRun[] runs;
    private final Reasons reasons = new Reasons();
    private final boolean keepsMachinesUp;
    private int submitted;
    private int ended;
    private long launched;

    private Simulation(
            List<TraceJob> jobs, Supply supply, Settings settings, Planner planner, Sizer sizer, Progress progress) {
        this.jobs = jobs;
        this.sizer = sizer;
        this.progress = progress;
        runs = new JobRun[jobs.size()];
        keepsMachinesUp = settings.templates().stream()
                .anyMatch(template -> template.upkeep().minMachines() > 0);
        ledger = new Ledger(settings.billing());
        CloudPort cloud = new SimulatedCloud(agenda, supply, ledger, this::reclaim);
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
        return replay(jobs, supply, settings, planner, Sizer.AS_REQUESTED, progress);
    }

    /** @param jobs in order of submission, from time 0 */
    public static Schedule replay(
            List<TraceJob> jobs, Supply supply, Settings settings, Planner planner, Sizer sizer, Progress progress) {
        return new Simulation(jobs, supply, settings, planner, sizer, progress).run();
    }

    private Schedule run() {
        long review = 0;
        int mostStarted = 0;
        Supplier<Scene> scene = () -> new Scene(agenda.now(), controller.machines(), controller.waiting());
        while (submitted < jobs.size() || !queued.isEmpty() || !controller.isEmpty()) {
            long next = Math.min(review, Math.min(agenda.nextDue(), nextSubmit()));
            if (next >= Durations.NEVER) {
                throw new IllegalStateException("The policy stopped with jobs waiting or machines running");
            }
            agenda.advanceTo(next);
            while (nextSubmit() == next) {
                submit(sizer.size(jobs.get(submitted)), new Attempt(submitted++, 0));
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
            mostStarted = Math.max(mostStarted, submitted - queued.size());
            progress.reached((double) mostStarted / Math.max(1, jobs.size()));
            progress.stepped((double) ended / Math.max(1, jobs.size()), scene);
        }
        return new Schedule(Arrays.asList(runs), ledger.machines());
    }

    private void submit(Job job, Attempt attempt) {
        queued.put(job.id(), attempt);
        controller.submit(job);
    }

    /** If the cloud has taken the machine back or its block has run out of time, its jobs start over. */
    private void reclaim(Instance news) {
        Failure failure = news.failure();
        Machine machine = failure == null
                ? null
                : controller.machines().stream()
                        .filter(one -> one.id().equals(news.machineId()))
                        .findFirst()
                        .orElse(null);
        List<Job> tenants = machine == null
                ? List.of()
                : machine.tenants().stream().map(Machine.Tenant::job).toList();
        boolean timedOut = failure != null && failure.kind() == Failure.Kind.NOT_FOUND;
        if (!timedOut && tenants.stream().anyMatch(job -> attemptAt(job).losses() >= Faults.MAX_LOSSES)) {
            return;
        }
        List<Attempt> lost = tenants.stream().map(this::attemptAt).toList();
        tenants.forEach(job -> running.remove(job.id()));
        controller.reported(news);
        for (int i = 0; i < tenants.size(); i++) {
            Job job = tenants.get(i);
            Attempt attempt = lost.get(i);
            if (timedOut && (attempt.losses() >= MAX_TIME_OUTS || outlastsAnyBlock(attempt, machine))) {
                ended++;
                runs[attempt.position()] =
                        JobRun.neverStarted(job, JobRun.Status.FAILED, "runs for longer than its blocks could last");
            } else {
                progress.lost(job);
                submit(job, new Attempt(attempt.position(), attempt.losses() + 1));
            }
        }
    }

    /** Only once it has been killed in the longest block, since nobody would have known before. */
    private boolean outlastsAnyBlock(Attempt attempt, @Nullable Machine node) {
        Allocation allocation = node == null ? null : node.allocation();
        if (node == null || allocation == null) {
            return false;
        }
        long longest = Admission.maxWalltime(node.offer());
        return allocation.block().walltimeMillis() >= longest
                && jobs.get(attempt.position()).runtimeMillis() > longest;
    }

    private Attempt attemptAt(Job job) {
        return Objects.requireNonNull(running.get(job.id()));
    }

    private long nextSubmit() {
        return submitted < jobs.size() ? jobs.get(submitted).job().submittedAt() : Durations.NEVER;
    }

    @Override
    public void place(Job job, Machine machine, Reason reason) {
        Attempt entry = Objects.requireNonNull(queued.remove(job.id()));
        TraceJob recorded = jobs.get(entry.position());
        running.put(job.id(), entry);
        runs[entry.position()] = JobRun.done(job, agenda.now(), agenda.now() + recorded.runtimeMillis(), machine.id())
                .placedBecause(reasons.shared(reason));
        placed.add(job.id());
        agenda.after(recorded.runtimeMillis(), () -> {
            // Unless this attempt was lost.
            if (running.remove(job.id(), entry)) {
                ended++;
                sizer.ended(recorded);
                controller.finished(job.id());
            }
        });
    }

    @Override
    public void refuse(Job job, Reason reason) {
        Attempt entry = Objects.requireNonNull(queued.remove(job.id()));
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
        if (machine.tenants().stream()
                .anyMatch(tenant -> running.containsKey(tenant.job().id()))) {
            throw new IllegalStateException(machine.id() + " was released under running jobs");
        }
    }
}
