package io.jenkins.plugins.flavorfit.plugin.sandbox;

import hudson.model.Descriptor;
import hudson.model.Item;
import hudson.model.Queue;
import io.jenkins.plugins.flavorfit.engine.dispatch.Dispatcher;
import io.jenkins.plugins.flavorfit.engine.dispatch.ResolvedRequest;
import io.jenkins.plugins.flavorfit.engine.model.Demand;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import io.jenkins.plugins.flavorfit.plugin.agent.AgentGate;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitAgent;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitComputer;
import io.jenkins.plugins.flavorfit.plugin.agent.NamedAgent;
import io.jenkins.plugins.flavorfit.plugin.agent.SandboxAgent;
import io.jenkins.plugins.flavorfit.plugin.agent.SandboxTenancy;
import io.jenkins.plugins.flavorfit.plugin.builds.Builds;
import io.jenkins.plugins.flavorfit.plugin.builds.QueueItemState;
import io.jenkins.plugins.flavorfit.plugin.label.LabelSwap;
import io.jenkins.plugins.flavorfit.plugin.support.Wakeable;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Objects;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Tells which node each waiting build is to start on, where that is not simply its machine's. Make one for each step. */
final class Admissions {
    private final Dispatcher dispatcher;
    private final SandboxKeeper keeper;

    Admissions(Dispatcher dispatcher, SandboxKeeper keeper) {
        this.dispatcher = dispatcher;
        this.keeper = keeper;
    }

    void consider(Queue.Item item) throws IOException, Descriptor.FormException {
        QueueItemState state = QueueItemState.of(item);
        QueueItemState.Admission admission = QueueItemState.admissionOf(item);
        QueueItemState.Reservation reservation = QueueItemState.reservationOf(item);
        NamedAgent named = admission == null ? namedBy(state) : null;
        if (admission != null) {
            review(state, admission, reservation);
        } else if (state.awaitsWorkspace != (named instanceof NamedAgent.Occupied)) {
            state.awaitsWorkspace = named instanceof NamedAgent.Occupied;
            state.describeAgain(state.item());
            Wakeable.wakeAll();
        } else if (reservation != null) {
            giveSandbox(state, reservation, named instanceof NamedAgent.Earlier earlier ? earlier.visit() : null);
        } else if (named instanceof NamedAgent.Around around && !dispatcher.isRefused(state.id())) {
            state.admit(new QueueItemState.Admission(
                    around.agent().getNodeName(),
                    around.room(),
                    "Shares the room of the block around it, on "
                            + around.agent().getNodeName()));
            makeWayForGuest(around.agent(), state);
        }
    }

    /** The build returns to the planner if its node has failed or was marked offline, or if it has come to ask for something else. */
    private void review(
            QueueItemState state, QueueItemState.Admission admission, QueueItemState.@Nullable Reservation reservation)
            throws IOException {
        FlavorfitAgent agent = FlavorfitAgent.named(admission.nodeName());
        ResolvedRequest now = dispatcher.requestOf(state.id());
        if (agent == null || (agent instanceof SandboxAgent sandbox && keeper.isEnding(sandbox))) {
            state.admit(null);
        } else if (reservation == null) {
            makeWayForGuest(agent, state);
        } else if ((now == null || !now.build().equals(reservation.request().build()) || isMarkedOffline(agent))
                && agent instanceof SandboxAgent sandbox
                && keeper.abandon(sandbox)) {
            state.admit(null);
        }
    }

    @SuppressWarnings("deprecation") // Deprecated only as a warning against confusing it with isOffline.
    private static boolean isMarkedOffline(FlavorfitAgent agent) {
        FlavorfitComputer computer = agent.computer();
        return computer != null && computer.isTemporarilyOffline();
    }

    private void giveSandbox(
            QueueItemState state, QueueItemState.Reservation reservation, @Nullable SandboxTenancy visit)
            throws IOException, Descriptor.FormException {
        FlavorfitAgent machine = FlavorfitAgent.on(reservation.machineId());
        ResolvedRequest request = reservation.request();
        if (machine == null
                || new AgentGate(machine).runsWithoutSandbox(request)
                || dispatcher.requestOf(state.id()) == null) {
            return;
        }
        if (!machine.host().isolation().hasOwnAgent()) {
            keeper.drain(dispatcher, machine, "it cannot make the sandbox that a build needs");
            return;
        }
        Queue.Task task = state.item().task;
        Builds.NodeStepId nodeStep = Builds.nodeStepId(task);
        String volume = visit == null
                ? volumeFor(task, request.build().demand(), nodeStep == null ? "" : nodeStep.runId(), machine)
                : onceFree(visit.volume(), machine);
        if (volume == null
                || !machine.takesBuilds()
                || !machine.hasRoomFor(request.build().demand())) {
            return;
        }
        String name = visit != null
                ? visit.sandbox()
                : keeper.spareOf(machine).map(SandboxAgent::getNodeName).orElseGet(() -> SandboxAgent.newName(machine));
        SandboxTenancy tenancy = new SandboxTenancy(
                name,
                volume,
                nodeStep,
                request.build(),
                request.limitOn(
                        Objects.requireNonNull(machine.terms()).machine().capacity()),
                request.isolation().agentMemoryBytes(),
                !(task instanceof Queue.FlyweightTask));
        if (keeper.open(machine, tenancy.keeping(keptDisk(tenancy, machine)), state)) {
            state.admit(new QueueItemState.Admission(
                    name, tenancy.build(machine.template().getName()), ""));
        }
    }

    /** Zero unless its run has been on that volume, and so may come back for its files. */
    private static Size keptDisk(SandboxTenancy tenancy, FlavorfitAgent machine) {
        return machine.host().visits().stream()
                .filter(visit ->
                        visit.runId().equals(tenancy.runId()) && visit.volume().equals(tenancy.volume()))
                .map(SandboxTenancy::keptDisk)
                .findFirst()
                .orElse(Size.ZERO);
    }

    /**
     * The job's first volume of this size that no other build has or may return to. Null while that is being freed, since a build gains
     * more from its workspace than it loses by waiting for it.
     */
    private @Nullable String volumeFor(Queue.Task task, Demand demand, String runId, FlavorfitAgent machine) {
        Item job = Builds.jobOf(task);
        String size = demand.exclusive()
                ? "all"
                : demand.needs().diskBytes() > 0
                        ? demand.needs().disk().toMib() + "m"
                        : demand.needs().cores() + "c";
        String stem = "job-"
                + HexFormat.of().formatHex(DigestUtils.sha256(job == null ? task.getName() : job.getFullName()), 0, 16)
                + "-" + size + "-";
        for (int number = 1; ; number++) {
            String volume = stem + number;
            SandboxAgent user = userOf(volume, machine);
            boolean promised = machine.host().visits().stream()
                    .anyMatch(visit ->
                            visit.volume().equals(volume) && !visit.runId().equals(runId));
            if (!promised && (user == null || keeper.isFinishing(user))) {
                return onceFree(volume, machine);
            }
        }
    }

    private @Nullable String onceFree(String volume, FlavorfitAgent machine) {
        SandboxAgent user = userOf(volume, machine);
        if (user != null) {
            keeper.endViewing(user);
        }
        return user == null ? volume : null;
    }

    private @Nullable SandboxAgent userOf(String volume, FlavorfitAgent machine) {
        return SandboxAgent.in(machine.machineId()).stream()
                .filter(sandbox -> volume.equals(keeper.volumeOf(sandbox)))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable NamedAgent namedBy(QueueItemState state) {
        return state.namesItsRunsAgent() ? NamedAgent.of(LabelSwap.labelOf(state.item()), state.item().task) : null;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Jenkins logs a failed pass over its queue.
    private static void makeWayForGuest(FlavorfitAgent agent, QueueItemState guest) throws IOException {
        if (agent instanceof SandboxAgent sandbox) {
            sandbox.answerTo(guest.item().getAssignedLabel());
        }
        FlavorfitComputer computer = agent.computer();
        if (computer != null) {
            computer.makeWayForGuest();
        }
        Queue.getInstance().scheduleMaintenance();
    }
}
