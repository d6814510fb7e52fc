package io.jenkins.plugins.flavorfit.engine.fleet;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.model.BuildRequest;
import io.jenkins.plugins.flavorfit.engine.model.Catalog;
import io.jenkins.plugins.flavorfit.engine.model.Machine;
import io.jenkins.plugins.flavorfit.engine.model.Template;
import io.jenkins.plugins.flavorfit.engine.plan.Plan;
import io.jenkins.plugins.flavorfit.engine.plan.Planner;
import io.jenkins.plugins.flavorfit.engine.plan.Snapshot;
import io.jenkins.plugins.flavorfit.engine.plan.Waiting;
import io.jenkins.plugins.flavorfit.engine.plan.cloud.StoppedTier;
import io.jenkins.plugins.flavorfit.engine.plan.runs.RunRules;
import io.jenkins.plugins.flavorfit.engine.predict.OverheadPredictor;
import io.jenkins.plugins.flavorfit.engine.predict.Predictors;
import io.jenkins.plugins.flavorfit.engine.predict.RuntimePredictor;
import io.jenkins.plugins.flavorfit.engine.predict.SavedArrivals;
import io.jenkins.plugins.flavorfit.engine.provider.Instance;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import io.jenkins.plugins.flavorfit.engine.spec.CloudSpec;
import io.jenkins.plugins.flavorfit.engine.spec.PlannerTuning;
import io.jenkins.plugins.flavorfit.engine.spec.Timing;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one cloud. Use it from one thread: tell it what has happened, then call {@link #step}. Replies count as things
 * that have happened. Given the same events at the same times it does the same.
 */
public final class FleetReconciler {

    private static final Reason RETIRED = new Reason.Stated("the cloud is being shut down");

    private final Ports ports;
    private final OverheadPredictor overheads = new OverheadPredictor();
    private final Fleet fleet = new Fleet();
    private final TemplateBreaker breaker = new TemplateBreaker(fleet);
    private final StateWriter writer;
    private final QuotaTracker quota;
    private final Predictors predictors;
    private final PendingQueue backlog;
    private final CatalogCache catalogs;
    private final MachineLifecycle lifecycle;
    private final CloudPoller poller;
    private final PlanExecutor executor;
    private final BuildTracker tracker;
    private final LeaseKeeper lease;
    private final DueCalls calls;
    private CloudSpec spec;
    private Planner planner;
    private @Nullable Reason pause;

    private boolean retiring;
    private boolean observing;
    private boolean onlyForBuilds;

    public FleetReconciler(CloudSpec spec, Planner planner, Ports ports, QueueHost queue) {
        this.spec = spec;
        this.planner = planner;
        this.ports = ports;
        predictors = new Predictors(spec.timing().assumedBootMillis());

        writer = new StateWriter(ports, fleet, overheads, predictors, breaker);
        quota = new QuotaTracker(ports, fleet);
        backlog = new PendingQueue(queue);
        catalogs = new CatalogCache(ports, spec, overheads, breaker);
        Supplier<Timing> timing = () -> this.spec.timing();
        SpotLosses spotLosses = new SpotLosses();
        BlockTimings blockTimings = new BlockTimings(ports, predictors, timing);
        lifecycle = new MachineLifecycle(ports, fleet, catalogs, backlog, blockTimings, spotLosses, timing);
        poller = new CloudPoller(ports, fleet, lifecycle, timing);
        tracker = new BuildTracker(ports, fleet, backlog, predictors, writer, spotLosses, () -> this.spec);
        lease = new LeaseKeeper(ports, () -> {
            lifecycle.resume();
            poller.startOver();
        });
        calls = new DueCalls(
                fleet,
                new ConnectionAttempts(ports, fleet, catalogs, lifecycle, predictors, blockTimings, timing),
                new StopAttempts(ports, fleet, catalogs, timing),
                new DeletionAttempts(ports, fleet, catalogs),
                lease);
        executor = new PlanExecutor(ports, queue, fleet, backlog, catalogs, lifecycle, writer, predictors, spotLosses);
    }

    /** Carries on from an earlier reconciler. Call it before anything else. */
    public void restore(SavedState saved) {
        overheads.restore(saved.readings());
        predictors.restore(saved.experience());
        breaker.restore(saved.trials());
        saved.machines().forEach(machine -> lifecycle.adopt(MachineState.restored(machine)));
    }

    public void restore(RuntimePredictor.Saved saved) {
        predictors.runtimes().restore(saved);
    }

    public void restore(SavedArrivals saved) {
        predictors.arrivals().restore(saved);
    }

    /** From now on it acts only while it holds the owner's lease. Call it before the first step. */
    public void guard(LeaseTerms terms) {
        lease.guard(terms);
    }

    public LeaseStatus leaseStatus() {
        return lease.status();
    }

    /** Takes the lease from whoever holds it. */
    public void takeOver() {
        lease.takeOver();
    }

    /** Stores what is otherwise stored only now and then. Call it before stopping. */
    public void flush() {
        writer.saveRuntimes();
    }

    /** Machines of a template that is gone, or has another image now, drain. */
    public void configure(CloudSpec changed) {
        fleet.all().forEach(machine -> lifecycle.follow(machine, spec, changed));
        spec = changed;
        catalogs.configure(changed);
        poller.hurry();
        quota.hurry();
        lease.hurry();
    }

    /**
     * Says which settings a template's machines are set up with. After each change, only a few are launched until one has
     * come up, and those that are or could be stopped are replaced.
     */
    public void revise(String template, String revision) {
        Template now = spec.template(template);
        if (catalogs.revise(template, revision) && now != null) {
            fleet.all().stream()
                    .filter(machine -> machine.offer.template().equals(template))
                    .forEach(machine -> lifecycle.discardDisk(machine, now.pool()));
        }
    }

    /** Launches again without waiting, whatever has failed. A stopped template gets one machine. */
    public void retry() {
        catalogs.retry();
    }

    /** Launches one machine to try a template with, or throws {@link BadInputException} with a clause that says why not. */
    public Machine launchTrial(String templateName, Reason reason) {
        Template template = spec.template(templateName);
        if (template == null || observing || onlyForBuilds) {
            throw new BadInputException(
                    template == null
                            ? "there is no such template"
                            : observing ? "the cloud only observes" : "the cloud's budget is spent");
        }
        MachineState machine =
                executor.launchTrial(TrialLaunch.of(template, snapshot(), reason), TrialLaunch.KEPT_MILLIS);
        if (machine == null) {
            throw new BadInputException("the controller's state cannot be saved");
        }
        return machine.view();
    }

    public List<StoppedTemplate> stoppedTemplates() {
        return breaker.stopped();
    }

    public void planWith(Planner changed) {
        planner = changed;
    }

    /** Stops launches for this reason, or allows them again if it is null. */
    public void pause(@Nullable Reason reason) {
        pause = reason;
    }

    /** While retiring, nothing is launched or placed, and each machine goes as soon as it is empty. */
    public void setRetiring(boolean retire) {
        retiring = retire;
    }

    /** A reconciler that is given no builds takes the lease only if it has machines to release. */
    public void setObserving(boolean observe) {
        observing = observe;
    }

    /** Builds that have been placed are not affected. */
    public void holdBack(Holds holds) {
        onlyForBuilds = holds.onlyForBuilds();
        backlog.follow(holds);
    }

    /** Adds a build at the end of the queue. */
    public void submit(BuildRequest build) {
        tracker.submit(build);
    }

    /** Gives a build that waits another demand. */
    public void resize(BuildRequest build) {
        tracker.resize(build);
    }

    /** The build runs where it was placed. */
    public void started(String buildId) {
        tracker.started(buildId);
    }

    /** The build has ended, or is no longer wanted. */
    public void finished(String buildId) {
        tracker.finished(buildId);
    }

    /**
     * For a host that keeps the truth itself, instead of {@link #submit}, {@link #started} and {@link #finished}.
     *
     * @param queue all builds that have not started, in order, whether or not they have been placed
     * @param running all others, by machine id
     */
    public void observe(List<BuildRequest> queue, Map<String, List<BuildRequest>> running) {
        tracker.observe(queue, running);
    }

    /** Says which of the running builds wait for a person or another run. */
    public void notePaused(Set<String> buildIds) {
        fleet.all().forEach(machine -> machine.notePaused(buildIds));
    }

    /** Says whether a run may return to the machine, which then stays for a while when it is idle. */
    public void await(String machineId, boolean awaited) {
        ifKnown(machineId, machine -> machine.awaited = awaited);
    }

    /** The connection to a machine's agent has broken. Its tenants keep their room while it is made again. */
    public void agentLost(String machineId) {
        ifKnown(machineId, machine -> {
            // The cloud may know why.
            if (machine.phase() == Machine.Phase.READY) {
                poller.hurry();
            }
            lifecycle.agentLost(machine);
        });
    }

    /** The cloud has said how a machine is, without being listed. */
    public void reported(Instance instance) {
        ifKnown(instance.machineId(), machine -> lifecycle.reported(machine, instance));
    }

    /** The machine takes no more builds, and is released once it is empty. */
    public void drain(String machineId, Reason reason) {
        ifKnown(machineId, machine -> lifecycle.drain(machine, reason));
    }

    /** A machine's free disk has been measured again, after a build. */
    public void remeasured(String machineId, Size freeDisk) {
        ifKnown(machineId, machine -> lifecycle.remeasured(machine, freeDisk));
    }

    /** Gives a machine this scope, unless it has one. */
    public void dedicate(String machineId, String scope) {
        ifKnown(machineId, machine -> machine.dedicate(scope));
    }

    /** A kept machine takes no builds and is not released. */
    public void keep(String machineId, boolean kept) {
        ifKnown(machineId, machine -> machine.keep(kept, ports.now()));
    }

    private void ifKnown(String machineId, Consumer<MachineState> action) {
        MachineState machine = fleet.get(machineId);
        if (machine != null) {
            action.accept(machine);
        }
    }

    /** Whether the build has room, and has yet to start there. */
    public boolean isReserved(String buildId) {
        return fleet.isOnlyReserved(buildId);
    }

    public boolean isWaiting(String buildId) {
        return backlog.contains(buildId);
    }

    public List<Machine> machines() {
        return fleet.views();
    }

    public List<Waiting> waiting() {
        return backlog.all();
    }

    public PlannerTuning tuning() {
        return spec.tuning();
    }

    public Catalog catalog() {
        return catalogs.catalog();
    }

    /** Whether the first listings of machines and flavors have ended, well or not. */
    public boolean hasHeardFromCloud() {
        return lease.status().isStandingBy() || (lease.hasAnswer() && poller.hasAnswer() && catalogs.hasAnswers());
    }

    public RuntimePredictor.Saved runtimes() {
        return predictors.runtimes().save();
    }

    public List<OverheadPredictor.Reading> readings() {
        return overheads.readings();
    }

    /** Whether the cloud has been listed, so that {@link #machines} lacks none. */
    public boolean knowsAllMachines() {
        return poller.launchBan() == null && !lease.status().isStandingBy();
    }

    /** Whether the cloud has been listed, and nothing of ours is left in it. */
    public boolean isEmpty() {
        return hasLetGo() && knowsAllMachines();
    }

    /** Whether it has no machine, and has given up the lease. */
    public boolean hasLetGo() {
        return fleet.all().isEmpty() && lease.hasLetGo();
    }

    /** All that its planner knows now. It is good only on the dispatcher's thread. */
    public Snapshot snapshot() {
        return snapshot(ports.now());
    }

    /** What would be decided if these builds joined the queue now. Nothing changes. */
    public Plan dryRun(List<BuildRequest> builds) {
        return planner.planWhole(snapshot().plus(builds));
    }

    /** Plans and acts. Returns when to call again if nothing happens before, or {@link Durations#NEVER}. */
    public long step() {
        long now = ports.now();
        tracker.expireReservations(now);
        backlog.noteHolds();
        boolean standingBy = lease.status().isStandingBy();
        if (retiring) {
            fleet.all().forEach(machine -> drain(machine.id, RETIRED));
        }
        long next = standingBy ? Durations.NEVER : lifecycle.releaseDrained(now);
        next = Math.min(next, catalogs.advance(now));
        Snapshot snapshot = snapshot(now);
        if (spec.timing().polls()) {
            next = Math.min(next, quota.advance(now, !snapshot.waiting().isEmpty()));
        }
        Plan plan = StoppedTier.revise(
                RunRules.plan(snapshot, planner),
                snapshot,
                standingBy ? List.of() : fleet.stopped(),
                fleet.isDeletingStopped());
        next = Math.min(next, executor.carryOut(plan, snapshot.tuning(), now));
        next = backlog.roundEnded(snapshot.waiting()) ? now : next;
        next = Math.min(next, lease.advance(now, !fleet.all().isEmpty() || !(retiring || observing)));
        next = Math.min(next, calls.make(now));
        next = Math.min(next, standingBy ? Durations.NEVER : poller.advance(now));
        next = Math.min(next, tracker.nextExpiry());
        return Math.min(next, backlog.nextReturn(now));
    }

    private Snapshot snapshot(long now) {
        Reason standingBy = lease.status().reason();
        Reason ban = retiring ? RETIRED : pause;
        ban = standingBy != null ? standingBy : ban;
        ban = ban != null ? ban : writer.launchBan();
        ban = ban != null ? ban : poller.launchBan();
        ban = ban != null || observing ? ban : lease.launchBan(now);
        CloudSpec inForce = onlyForBuilds ? spec.onlyForBuilds() : spec;
        return new Snapshot(
                now,
                backlog.plannable(now, fleet::builds),
                standingBy != null ? List.of() : fleet.running(),
                catalogs.catalog(),
                inForce.templates(),
                spec.limits(),
                quota.limits(),
                spec.billing(),
                inForce.tuning(),
                predictors,
                ban);
    }
}
