package io.jenkins.plugins.flavorfit.plugin.queue;

import hudson.Extension;
import hudson.model.AbstractProject;
import hudson.model.Label;
import hudson.model.Node;
import hudson.model.Queue;
import hudson.model.queue.CauseOfBlockage;
import hudson.model.queue.QueueTaskDispatcher;
import io.jenkins.plugins.flavorfit.FlavorfitCloud;
import io.jenkins.plugins.flavorfit.JobRequirements;
import io.jenkins.plugins.flavorfit.plugin.agent.AgentGate;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitAgent;
import io.jenkins.plugins.flavorfit.plugin.builds.Builds;
import io.jenkins.plugins.flavorfit.plugin.builds.QueueItemState;
import io.jenkins.plugins.flavorfit.plugin.label.BuildLabel;
import io.jenkins.plugins.flavorfit.plugin.label.LabelSwap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Holds a build back until it has room, and then admits it on that agent alone. */
// Asked last, so that a build is planned for only when nothing else blocks it.
@Extension(ordinal = -1000)
@Restricted(NoExternalUse.class)
public final class FlavorfitQueueTaskDispatcher extends QueueTaskDispatcher {
    private static final CauseOfBlockage FULL =
            Builds.because("this flavorfit agent has no room for it, or is not for its job");

    /** Marks the builds that wait for us and for nothing else. */
    public static final class AwaitingRoom extends CauseOfBlockage {
        private final QueueItemState state;

        private AwaitingRoom(QueueItemState state) {
            this.state = state;
        }

        @Override
        public String getShortDescription() {
            return state.status();
        }
    }

    @Override
    public @Nullable CauseOfBlockage canRun(Queue.Item item) {
        if (QueueItemState.reservationOf(item) != null || QueueItemState.admissionOf(item) != null) {
            return null;
        }
        if (LabelSwap.of(item) != null || isSizedParent(item)) {
            return new AwaitingRoom(QueueItemState.of(item));
        }
        // Jenkins shows a cause only for a build that is blocked, or beside an idle executor.
        CauseOfBlockage ours = explanationOf(item);
        return ours == null || item.task instanceof Queue.FlyweightTask || Rivals.mayTake(item.getAssignedLabel())
                ? null
                : ours;
    }

    private static @Nullable CauseOfBlockage explanationOf(Queue.Item item) {
        QueueItemState state = QueueItemState.find(item);
        return state != null
                        && state.isExplained()
                        && !FlavorfitCloud.claiming().isEmpty()
                ? new AwaitingRoom(state)
                : null;
    }

    /** It would start on any machine, and could then keep the cap from allowing one that holds its configurations. */
    private static boolean isSizedParent(Queue.Item item) {
        return item.task instanceof Queue.FlyweightTask
                && item.task instanceof AbstractProject<?, ?> project
                && JobRequirements.of(project) != null
                && BuildLabel.tiesToUs(item.getAssignedLabel());
    }

    @Override
    public @Nullable CauseOfBlockage canTake(Node node, Queue.BuildableItem item) {
        if (!(node instanceof FlavorfitAgent agent) || Builds.isResuming(item)) {
            return null;
        }
        QueueItemState.Admission admission = QueueItemState.admissionOf(item);
        if (admission != null) {
            // The node was asked before, but the admission may have come since.
            return new AgentGate(agent).vetoOf(admission);
        }
        QueueItemState.Reservation reservation = QueueItemState.reservationOf(item);
        if (reservation != null && reservation.machineId().equals(agent.machineId())) {
            if (!new AgentGate(agent).runsWithoutSandbox(reservation.request())) {
                return AgentGate.NOT_READY;
            }
            return agent.hasRoomFor(reservation.request().build().demand()) ? null : FULL;
        }
        // Jenkins has matched the label already, so one that holds the agent's name means this very agent.
        Label label = item.getAssignedLabel();
        if (reservation == null && label != null && label.listAtoms().contains(agent.getSelfLabel())) {
            QueueItemState state = QueueItemState.find(item);
            if (item.task instanceof AbstractProject || (state != null && !state.namesItsRunsAgent())) {
                return new AgentGate(agent).admitsByName(item) ? null : FULL;
            }
        }
        return Objects.requireNonNullElse(reservation == null ? explanationOf(item) : null, AgentGate.NOT_RESERVED);
    }
}
