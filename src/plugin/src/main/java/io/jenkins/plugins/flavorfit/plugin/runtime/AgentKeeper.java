package io.jenkins.plugins.flavorfit.plugin.runtime;

import hudson.node_monitors.MonitorOfflineCause;
import hudson.slaves.OfflineCause;
import io.jenkins.plugins.flavorfit.AgentTemplate;
import io.jenkins.plugins.flavorfit.FlavorfitCloud;
import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.fleet.FleetReconciler;
import io.jenkins.plugins.flavorfit.engine.model.Machine;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.spec.CloudSpec;
import io.jenkins.plugins.flavorfit.plugin.agent.AgentRemover;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitAgent;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitComputer;
import io.jenkins.plugins.flavorfit.plugin.agent.SandboxAgent;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import jenkins.model.Jenkins;

/** Keeps one runtime's nodes and its reconciler's machines in step, both ways. */
final class AgentKeeper {
    private static final Logger LOGGER = Logger.getLogger(AgentKeeper.class.getName());
    /** How long builds keep an agent whose machine the cloud does not list and we have no record of. */
    private static final long STRAY_PATIENCE_MILLIS = 5 * Durations.MINUTE;

    private final String runtimeKey;
    private final long startedAt = System.currentTimeMillis();
    private final AtomicBoolean stale = new AtomicBoolean(true);

    AgentKeeper(String runtimeKey) {
        this.runtimeKey = runtimeKey;
    }

    void settingsChanged() {
        stale.set(true);
    }

    /** Tells the reconciler what has happened to its agents. */
    void report(FleetReconciler reconciler, Supplier<FlavorfitCloud> cloud) {
        if (stale.getAndSet(false)) {
            ours().forEach(agent -> follow(agent, cloud.get()));
        }
        Map<String, FlavorfitAgent> byMachine = new HashMap<>();
        ours().stream()
                .filter(agent -> !(agent instanceof SandboxAgent))
                .forEach(agent -> byMachine.put(agent.machineId(), agent));
        for (Machine machine : reconciler.machines()) {
            FlavorfitAgent agent = byMachine.get(machine.id());
            FlavorfitComputer computer = agent == null ? null : agent.computer();
            if (agent != null && computer != null && machine.hasAgent()) {
                if (agent.host().wanted() != agent.template().isolation().kind()) {
                    reconciler.drain(
                            machine.id(), new Reason.Stated("its template keeps builds apart in another way now"));
                }
                computer.disk().report(free -> reconciler.remeasured(machine.id(), free));
                Optional.ofNullable(agent.scopeAskedFor()).ifPresent(scope -> reconciler.dedicate(machine.id(), scope));
                reportAbsence(reconciler, agent, computer);
                reconciler.await(machine.id(), !agent.host().visits().isEmpty());
            } else if (agent == null && machine.readyAt() != Durations.NEVER && machine.hasAgent()) {
                reconciler.keep(machine.id(), false);
                reconciler.drain(machine.id(), new Reason.Stated("its node was removed"));
            }
        }
    }

    @SuppressWarnings("deprecation") // Deprecated only as a warning against confusing it with isOffline.
    private static void reportAbsence(FleetReconciler reconciler, FlavorfitAgent agent, FlavorfitComputer computer) {
        String id = agent.machineId();
        OfflineCause cause = computer.getOfflineCause();
        boolean byPerson = cause instanceof OfflineCause.UserCause || cause instanceof OfflineCause.ByCLI;
        boolean byMonitor = cause instanceof MonitorOfflineCause;
        // A machine that only drains would still be given the nested blocks of its builds, which could not start.
        boolean mayGo = byMonitor && agent.tenantsOfMachine().isEmpty();
        reconciler.keep(id, byPerson || (computer.isTemporarilyOffline() && !mayGo));
        if (byMonitor) {
            reconciler.drain(id, new Reason.Stated("Jenkins took it offline: " + cause));
        }
        if (computer.getChannel() == null) {
            reconciler.agentLost(id);
        }
    }

    private static void follow(FlavorfitAgent agent, FlavorfitCloud cloud) {
        AgentTemplate template = cloud.template(agent.template().getName());
        try {
            if (template != null) {
                agent.follow(template, cloud);
                Jenkins.get().updateNode(agent);
            }
        } catch (IOException e) {
            LOGGER.log(Level.WARNING, e, () -> "Could not update agent " + agent.getNodeName());
        }
    }

    /** Gives each agent what the queue's hooks need, and removes agents that have no machine. */
    void publish(FleetReconciler reconciler, CloudSpec spec, FlavorfitCloud cloud) {
        Map<String, Machine> machines = new HashMap<>();
        reconciler.machines().forEach(machine -> machines.put(machine.id(), machine));

        boolean patient = System.currentTimeMillis() - startedAt < STRAY_PATIENCE_MILLIS;
        for (FlavorfitAgent agent : ours()) {
            Machine machine = machines.get(agent.machineId());
            if (machine != null && machine.hasAgent()) {
                agent.setTerms(new FlavorfitAgent.Terms(machine, spec.dispatch(), cloud));
            } else if (machine != null
                    || (reconciler.knowsAllMachines()
                            && !(patient && !agent.tenantsOfMachine().isEmpty()))) {
                AgentRemover.remove(agent, "its machine is gone");
            }
        }
    }

    private List<FlavorfitAgent> ours() {
        return FlavorfitAgent.all().stream()
                .filter(agent -> agent.runtimeKey().equals(runtimeKey))
                .toList();
    }
}
