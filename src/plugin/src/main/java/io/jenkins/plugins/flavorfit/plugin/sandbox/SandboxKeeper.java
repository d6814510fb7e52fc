package io.jenkins.plugins.flavorfit.plugin.sandbox;

import hudson.Util;
import hudson.model.Computer;
import hudson.model.Descriptor;
import hudson.model.Queue;
import hudson.security.ACL;
import hudson.security.ACLContext;
import hudson.slaves.OfflineCause;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.dispatch.Dispatcher;
import io.jenkins.plugins.flavorfit.engine.dispatch.Origin;
import io.jenkins.plugins.flavorfit.engine.dispatch.ResolvedRequest;
import io.jenkins.plugins.flavorfit.engine.model.Isolation;
import io.jenkins.plugins.flavorfit.engine.model.Machine;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.plugin.agent.AgentRemover;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitAgent;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitComputer;
import io.jenkins.plugins.flavorfit.plugin.agent.SandboxAgent;
import io.jenkins.plugins.flavorfit.plugin.agent.SandboxHost;
import io.jenkins.plugins.flavorfit.plugin.agent.SandboxTenancy;
import io.jenkins.plugins.flavorfit.plugin.builds.QueueItemState;
import io.jenkins.plugins.flavorfit.plugin.queue.IdleAgents;
import io.jenkins.plugins.flavorfit.plugin.queue.QueueReading;
import io.jenkins.plugins.flavorfit.plugin.support.Wakeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Takes each sandbox from its start to its end. It belongs to the dispatcher's thread, which compares what should be with what is after
 * every step, and leaves whatever blocks to other threads.
 */
@Restricted(NoExternalUse.class)
public final class SandboxKeeper {
    private static final Logger LOGGER = Logger.getLogger(SandboxKeeper.class.getName());
    private static final long RETRY_MILLIS = 5 * Durations.SECOND;
    private static final int TRIES = 3;
    /** Giving up then costs a build, and not just a machine. */
    private static final int TRIES_UNDER_A_BUILD = 30;

    private static final long PAUSE_AFTER_FAILED_SPARE_MILLIS = 5 * Durations.MINUTE;

    /** A build's first steps come before the start of the next spare. */
    private static final long HEAD_START_MILLIS = 3 * Durations.SECOND;

    /** By identity, since a run that returns gets a new node of the same name. */
    private final IdentityHashMap<SandboxAgent, Progress> progress = new IdentityHashMap<>();
    /** By machine id. */
    private final Map<String, Long> nextSpareAt = new HashMap<>();

    /** Whoever has set {@code busy} may write the rest. */
    private static final class Progress {
        volatile boolean busy;

        @Nullable
        QueueItemState waiting;

        /** That of a tenancy which was given up. It stays mounted until the sandbox has ended. */
        @Nullable
        String abandonedVolume;
        /** Why it is to end. */
        @Nullable
        String ending;

        @Nullable
        Exception failure;

        int failures;
        int connections;
        boolean triedToEnd;
        long retryAt;

        /** Once its build has ended: until when its workspace may be browsed. */
        long viewedUntil = Durations.NEVER;

        boolean isViewed() {
            return viewedUntil != Durations.NEVER;
        }
    }

    private interface Action {
        void run() throws IOException, InterruptedException, TimeoutException;
    }

    public void follow(Dispatcher dispatcher, QueueReading queue) {
        Admissions admissions = new Admissions(dispatcher, this);
        for (Queue.Item item : queue.waiting()) {
            try {
                admissions.consider(item);
            } catch (IOException | Descriptor.FormException e) {
                LOGGER.log(Level.WARNING, "Could not add the node of a sandbox", e);
            }
        }
        Map<String, List<SandboxAgent>> byMachine = Util.filter(FlavorfitAgent.all(), SandboxAgent.class).stream()
                .collect(Collectors.groupingBy(SandboxAgent::machineId));
        progress.keySet().removeIf(sandbox -> !sandbox.equals(FlavorfitAgent.named(sandbox.getNodeName())));
        nextSpareAt.values().removeIf(at -> at <= System.currentTimeMillis());
        for (FlavorfitAgent machine : FlavorfitAgent.ofMachines()) {
            FlavorfitAgent.Terms terms = machine.terms();
            if (machine.host().access() != null
                    && dispatcher.find(machine.runtimeKey()) != null
                    && terms != null
                    && terms.machine().readyAt() != Durations.NEVER) {
                List<SandboxAgent> sandboxes = byMachine.getOrDefault(machine.machineId(), List.of());
                sandboxes.forEach(sandbox -> advance(dispatcher, machine, sandbox, queue));
                keepSpare(machine, sandboxes);
            }
        }
    }

    private Progress progressOf(SandboxAgent sandbox) {
        return progress.computeIfAbsent(sandbox, key -> new Progress());
    }

    boolean isEnding(SandboxAgent sandbox) {
        return progressOf(sandbox).ending != null;
    }

    /** Also while its build is only just leaving it. */
    boolean isFinishing(SandboxAgent sandbox) {
        QueueItemState state = progressOf(sandbox).waiting;
        return isEnding(sandbox) || (state != null && state.hasEnded());
    }

    /** Another build needs its volume. */
    void endViewing(SandboxAgent sandbox) {
        Progress at = progressOf(sandbox);
        at.viewedUntil = at.isViewed() ? 0 : at.viewedUntil;
    }

    @Nullable
    String volumeOf(SandboxAgent sandbox) {
        SandboxTenancy tenancy = sandbox.tenancy();
        return tenancy == null ? progressOf(sandbox).abandonedVolume : tenancy.volume();
    }

    Optional<SandboxAgent> spareOf(FlavorfitAgent machine) {
        return SandboxAgent.in(machine.machineId()).stream()
                .filter(this::isSpare)
                .findFirst();
    }

    private boolean isSpare(SandboxAgent sandbox) {
        return sandbox.tenancy() == null && !isEnding(sandbox);
    }

    /** Gives a build the spare that its tenancy names, or else a new sandbox. Returns false while it cannot be made yet. */
    boolean open(FlavorfitAgent machine, SandboxTenancy tenancy, QueueItemState waiting)
            throws IOException, Descriptor.FormException {
        SandboxAgent sandbox = FlavorfitAgent.named(tenancy.sandbox()) instanceof SandboxAgent spare
                ? spare
                : add(machine, tenancy.sandbox(), tenancy);
        if (sandbox != null) {
            sandbox.setTenancy(tenancy);
            progressOf(sandbox).waiting = waiting;
            nextSpareAt.merge(machine.machineId(), System.currentTimeMillis() + HEAD_START_MILLIS, Math::max);
        }
        return sandbox != null;
    }

    private static @Nullable SandboxAgent add(FlavorfitAgent machine, String name, @Nullable SandboxTenancy tenancy)
            throws IOException, Descriptor.FormException {
        SandboxHost.Access access = machine.host().access();
        FlavorfitAgent.Terms terms = machine.terms();
        // A run that returns would inherit the closed computer of its earlier node, which is the last to go.
        boolean taken = Jenkins.get().getComputer(name) != null;
        return access == null || terms == null || taken
                ? null
                : SandboxAgent.add(name, machine, access, terms, tenancy);
    }

    /** Frees its room at once. Returns false if its build has started after all. */
    boolean abandon(SandboxAgent sandbox) {
        boolean idle = IdleAgents.closeIfIdle(sandbox);
        if (idle) {
            LOGGER.info(() -> "Ending the sandbox " + sandbox.getNodeName() + " before its build has started");
            progressOf(sandbox).ending = "its build goes elsewhere";
            progressOf(sandbox).abandonedVolume = volumeOf(sandbox);
            sandbox.setTenancy(null);
        }
        return idle;
    }

    void drain(Dispatcher dispatcher, FlavorfitAgent machine, String why) {
        Optional.ofNullable(dispatcher.find(machine.runtimeKey()))
                .ifPresent(fleet -> fleet.drain(machine.machineId(), new Reason.Stated(why)));
    }

    private boolean wantsSpare(FlavorfitAgent agent) {
        SandboxHost.Access access = agent.host().access();
        Machine machine = Objects.requireNonNull(agent.terms()).machine();
        return access != null
                && access.sandboxes().startAhead()
                && machine.isOpen()
                && agent.takesBuilds()
                && !String.valueOf(machine.scope()).startsWith(Origin.PRIVILEGED_SCOPE);
    }

    /** Not while a build waits for its own sandbox, which a spare would slow down. */
    private void keepSpare(FlavorfitAgent machine, List<SandboxAgent> sandboxes) {
        boolean due = wantsSpare(machine)
                && Objects.requireNonNull(machine.terms()).machine().phase() == Machine.Phase.READY
                && !nextSpareAt.containsKey(machine.machineId())
                && sandboxes.stream()
                        .noneMatch(sandbox -> isSpare(sandbox) || (!isFinishing(sandbox) && isIdle(sandbox)));
        try {
            if (due && add(machine, SandboxAgent.newName(machine), null) != null) {
                Wakeable.wakeAll();
            }
        } catch (IOException | Descriptor.FormException e) {
            nextSpareAt.put(machine.machineId(), System.currentTimeMillis() + PAUSE_AFTER_FAILED_SPARE_MILLIS);
            LOGGER.log(Level.WARNING, "Could not add the node of a sandbox", e);
        }
    }

    private static boolean isIdle(SandboxAgent sandbox) {
        FlavorfitComputer computer = sandbox.computer();
        return computer == null
                || (computer.isIdle() && sandbox.reservedNodeSteps().isEmpty());
    }

    private void advance(Dispatcher dispatcher, FlavorfitAgent machine, SandboxAgent sandbox, QueueReading queue) {
        Progress at = progressOf(sandbox);
        FlavorfitComputer computer = sandbox.computer();
        if (at.busy || computer == null) {
            return;
        }
        SandboxTenancy tenancy = sandbox.tenancy();
        boolean wanted = tenancy == null
                ? wantsSpare(machine)
                : at.isViewed()
                        ? staysInView(machine, at)
                        : queue.mayStart(tenancy.build("").id());
        if (at.ending != null && !at.triedToEnd) {
            // What has failed so far was its start.
            at.failures = 0;
            at.retryAt = 0;
        }
        if (at.failures >= (isIdle(sandbox) ? TRIES : TRIES_UNDER_A_BUILD)) {
            giveUp(dispatcher, machine, sandbox, at);
            return;
        }
        if (at.ending == null && !wanted && isIdle(sandbox) && IdleAgents.closeIfIdle(sandbox)) {
            conclude(
                    sandbox, at, dispatcher.fleet(machine.runtimeKey()).tuning().minIdleMillis());
        }
        if (at.ending == null && !sandbox.isUnit() && at.connections > 1) {
            // Slurm signals all that runs in a step when it preempts the block, so the build has died with its agent.
            at.ending = sandbox.loss();
        }
        String ending = at.ending;
        if (System.currentTimeMillis() < at.retryAt) {
            return;
        }
        if (ending != null) {
            at.triedToEnd = true;
            start(at, () -> sandbox.destroy(ending));
        } else if (at.isViewed() && tenancy != null && tenancy.holdsRoom()) {
            start(at, sandbox::clear);
        } else if (computer.getChannel() == null && !isKeptOffline(computer)) {
            at.connections++;
            start(at, sandbox::connect);
        } else if (tenancy != null && !sandbox.isReady()) {
            start(at, sandbox::confine);
        }
    }

    /** Nothing needs it any more, but for {@code minIdle} people may look at what its build has left. */
    private static void conclude(SandboxAgent sandbox, Progress at, long minIdleMillis) {
        SandboxTenancy tenancy = sandbox.tenancy();

        boolean hasRun = tenancy != null
                && tenancy.holdsRoom()
                && at.waiting != null
                && at.waiting.hasEnded()
                && sandbox.loss() == null;
        if (hasRun && !at.isViewed() && minIdleMillis > 0) {
            at.viewedUntil = System.currentTimeMillis() + minIdleMillis;
        } else {
            at.ending = tenancy == null ? "its machine takes no more builds" : "its build has ended";
            LOGGER.fine(() -> "Ending the sandbox " + sandbox.getNodeName() + ": " + at.ending);
        }
    }

    /** Its agent has no room of its own, and lives on what builds leave free. */
    private boolean staysInView(FlavorfitAgent agent, Progress at) {
        Machine machine = Objects.requireNonNull(agent.terms()).machine();
        long viewed = SandboxAgent.in(agent.machineId()).stream()
                .map(this::progressOf)
                .filter(other -> other.isViewed() && other.ending == null && other.viewedUntil >= at.viewedUntil)
                .count();
        return System.currentTimeMillis() < at.viewedUntil
                && machine.isOpen()
                && machine.free().memoryBytes() >= viewed * Isolation.SANDBOX.agentMemoryBytes();
    }

    private static boolean isKeptOffline(FlavorfitComputer computer) {
        return !computer.isIdle()
                && (computer.getOfflineCause() instanceof OfflineCause.UserCause
                        || computer.getOfflineCause() instanceof OfflineCause.ByCLI);
    }

    private void giveUp(Dispatcher dispatcher, FlavorfitAgent machine, SandboxAgent sandbox, Progress at) {
        String why = (at.ending == null ? "a sandbox could not be started: " : "a sandbox could not be ended: ")
                + Objects.requireNonNull(at.failure).getMessage();
        LOGGER.log(Level.WARNING, at.failure, () -> "On " + machine.getNodeName() + ", " + why);
        at.failures = 0;
        if (isSpare(sandbox)) {
            nextSpareAt.put(machine.machineId(), System.currentTimeMillis() + PAUSE_AFTER_FAILED_SPARE_MILLIS);
        } else {
            drain(dispatcher, machine, why);
        }
        QueueItemState waiting = at.waiting;
        if (at.ending != null) {
            at.busy = true;
            AgentRemover.remove(sandbox, why);
        } else if (abandon(sandbox) && waiting != null) {
            waiting.unpin();
            waiting.tellOnce("On " + machine.getNodeName() + ", " + why);
            ResolvedRequest request = dispatcher.requestOf(waiting.id());
            if (request != null && !mayGetMoreDisk(request, machine) && ++waiting.sandboxFailures >= TRIES) {
                dispatcher.decline(waiting.id(), "has been placed " + TRIES + " times where " + why);
            }
        } else {
            at.ending = why;
        }
        Wakeable.wakeAll();
    }

    /** Other builds will give up theirs, but not those around it. */
    private static boolean mayGetMoreDisk(ResolvedRequest request, FlavorfitAgent machine) {
        return machine.tenantsOfMachine().stream()
                .anyMatch(tenant -> !request.build().lineage().around().contains(tenant.id()));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Jenkins logs a failed pass over its queue.
    private static void start(Progress at, Action action) {
        at.busy = true;
        Computer.threadPoolForRemoting.execute(() -> {
            try (ACLContext ignored = ACL.as2(ACL.SYSTEM2)) {
                action.run();
                at.failures = 0;
                Queue.getInstance().scheduleMaintenance();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (IOException | TimeoutException | RuntimeException e) {
                // A refusal would only be repeated.
                at.failures += e instanceof BadInputException ? TRIES : 1;
                at.failure = e;
                at.retryAt = System.currentTimeMillis() + RETRY_MILLIS;
            } finally {
                at.busy = false;
                Wakeable.wakeAll();
            }
        });
    }
}
