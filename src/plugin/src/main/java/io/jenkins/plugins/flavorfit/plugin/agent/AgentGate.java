package io.jenkins.plugins.flavorfit.plugin.agent;

import hudson.model.Item;
import hudson.model.Queue;
import hudson.model.queue.CauseOfBlockage;
import io.jenkins.plugins.flavorfit.engine.dispatch.ResolvedRequest;
import io.jenkins.plugins.flavorfit.engine.model.Isolation;
import io.jenkins.plugins.flavorfit.plugin.builds.Builds;
import io.jenkins.plugins.flavorfit.plugin.builds.QueueItemState;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Which builds may start on one of our agents. It is asked under the queue's lock. */
@Restricted(NoExternalUse.class)
public record AgentGate(FlavorfitAgent agent) {
    public static final CauseOfBlockage NOT_RESERVED =
            Builds.because("flavorfit has not reserved room for it on this agent");
    public static final CauseOfBlockage NOT_READY = Builds.because("flavorfit is starting its sandbox");

    /** What the node itself must say, since Jenkins asks no dispatcher about a matrix job's parent. */
    @Nullable
    CauseOfBlockage vetoOf(Queue.BuildableItem item) {
        if (item.task instanceof Queue.FlyweightTask && !agent.takesBuilds()) {
            // Nor does it ask whether the agent has been closed for its release.
            return NOT_RESERVED;
        }
        QueueItemState.Admission admission = QueueItemState.admissionOf(item);
        if (admission != null) {
            return vetoOf(admission);
        }
        if (agent instanceof SandboxAgent) {
            return Builds.isResuming(item) ? null : NOT_RESERVED;
        }
        FlavorfitAgent.Terms known = agent.terms();
        boolean intrudes = item.task instanceof Queue.FlyweightTask
                && !isReservedFor(item)
                && (known == null
                        || known.machine().scope() == null
                        || !known.machine().isOpen()
                        || !mayServe(known, item));
        return intrudes ? NOT_RESERVED : null;
    }

    public @Nullable CauseOfBlockage vetoOf(QueueItemState.Admission admission) {
        return admission.nodeName().equals(agent.getNodeName()) && agent.isReady() ? null : NOT_READY;
    }

    private boolean isReservedFor(Queue.Item item) {
        QueueItemState.Reservation reservation = QueueItemState.reservationOf(item);
        return reservation != null
                && reservation.machineId().equals(agent.machineId())
                && runsWithoutSandbox(reservation.request());
    }

    /** Whether a build that has room on this machine runs on the machine's own agent. */
    public boolean runsWithoutSandbox(ResolvedRequest request) {
        return request.isolation().equals(Isolation.PRIVILEGED)
                || !(request.isolation().hasOwnAgent()
                        || agent.host().isolation().hasOwnAgent());
    }

    /**
     * A build that names this agent gets the default demand, out of the room that is neither used nor reserved. An unused
     * machine must first be given the build's scope, or another could get in at the same moment.
     */
    public boolean admitsByName(Queue.Item item) {
        FlavorfitAgent.Terms known = agent.terms();
        if (known == null || !hasPlaceFor(known, item)) {
            return false;
        }
        if (known.machine().scope() == null) {
            agent.askForScope(
                    known.scopeOf(Builds.jobOf(item.task), agent.host().isolation()));
            return false;
        }
        return true;
    }

    private boolean hasPlaceFor(FlavorfitAgent.Terms known, Queue.Item item) {
        // A node step that names the agent of the one around it must get in even while the machine drains.
        return (known.machine().isOpen() || !known.machine().tenants().isEmpty())
                && mayServe(known, item)
                && known.machine().free().holds(known.policy().defaultDemand().needs())
                && agent.hasRoomFor(known.policy().defaultDemand());
    }

    /** Where there are sandboxes, the machine's own agent serves only a job that is privileged there. */
    private boolean mayServe(FlavorfitAgent.Terms known, Queue.Item item) {
        String scope = known.machine().scope();
        Item job = Builds.jobOf(item.task);
        Isolation isolation = agent.host().isolation();
        return known.cloud().objectionTo(job, item.authenticate2()) == null
                && agent.template().admits(job)
                && (known.scopeOf(job, Isolation.PRIVILEGED).equals(scope)
                        || (!isolation.hasOwnAgent()
                                && (scope == null || scope.equals(known.scopeOf(job, isolation)))));
    }
}
