package io.jenkins.plugins.flavorfit.plugin.queue;

import hudson.model.Computer;
import hudson.model.Executor;
import hudson.model.Node;
import hudson.model.Queue;
import hudson.model.queue.CauseOfBlockage;
import hudson.model.queue.QueueSorter;
import hudson.model.queue.QueueTaskDispatcher;
import io.jenkins.plugins.flavorfit.engine.dispatch.QueueView;
import io.jenkins.plugins.flavorfit.engine.model.BuildRequest;
import io.jenkins.plugins.flavorfit.plugin.agent.AgentGate;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitAgent;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitComputer;
import io.jenkins.plugins.flavorfit.plugin.builds.Builds;
import io.jenkins.plugins.flavorfit.plugin.builds.QueueItemState;
import io.jenkins.plugins.flavorfit.plugin.label.BuildLabel;
import io.jenkins.plugins.flavorfit.plugin.label.LabelSwap;
import io.jenkins.plugins.flavorfit.plugin.support.OtherPlugins;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Jenkins' queue and our agents, read at one moment.
 *
 * @param waiting the builds that may be ours and that nothing else holds back, in the queue's order
 * @param heldByOthers the ids of those in the queue that something else holds back, such as an upstream build
 */
@Restricted(NoExternalUse.class)
public record QueueReading(
        List<Queue.Item> waiting,
        Set<String> queued,
        Set<String> heldByOthers,
        Map<String, QueueView.Bar> bars,
        Map<String, List<BuildRequest>> running,
        MatrixParents parents) {
    /** Takes the queue's lock, so that no build is seen twice or missed on its way to an executor. */
    public static QueueReading take() {
        List<Queue.BlockedItem> blocked = new ArrayList<>();
        List<Queue.BuildableItem> buildable = new ArrayList<>();
        Set<String> queued = new HashSet<>();
        Set<String> heldByOthers = new HashSet<>();
        Map<String, QueueView.Bar> bars = new HashMap<>();
        Map<String, List<BuildRequest>> running = new LinkedHashMap<>();
        MatrixParents parents = new MatrixParents();
        Queue.withLock(() -> {
            Set<Long> live = new HashSet<>();
            List<Node> freeElsewhere = otherFreeNodes();
            for (Queue.Item item : Queue.getInstance().getItems()) {
                live.add(item.getId());
                queued.add(QueueItemState.idOf(item));
                if (item instanceof Queue.BlockedItem held
                        && held.getCauseOfBlockage() instanceof FlavorfitQueueTaskDispatcher.AwaitingRoom) {
                    blocked.add(held);
                } else if (item instanceof Queue.BlockedItem) {
                    heldByOthers.add(QueueItemState.idOf(item));
                } else if (item instanceof Queue.BuildableItem ready && needsUs(ready, freeElsewhere)) {
                    buildable.add(ready);
                    Optional.ofNullable(barOf(ready)).ifPresent(bar -> bars.put(QueueItemState.idOf(ready), bar));
                }
            }
            for (FlavorfitAgent agent : FlavorfitAgent.all()) {
                live.addAll(queueIdsOn(agent));
                running.computeIfAbsent(agent.machineId(), id -> new ArrayList<>())
                        .addAll(agent.tenants());
                parents.noteThoseOn(agent);
            }
            QueueItemState.keepOnly(live);
        });
        return new QueueReading(inOrder(blocked, buildable), queued, heldByOthers, bars, running, parents);
    }

    /** One that may not must give up its room, which what holds it back may need. */
    public boolean mayStart(String buildId) {
        return queued.contains(buildId) && !heldByOthers.contains(buildId);
    }

    private static QueueView.@Nullable Bar barOf(Queue.BuildableItem item) {
        QueueItemState.Reservation reservation = QueueItemState.reservationOf(item);
        QueueItemState.Admission admission = QueueItemState.admissionOf(item);
        if (reservation == null) {
            return null;
        }
        FlavorfitAgent agent = admission == null
                ? FlavorfitAgent.on(reservation.machineId())
                : FlavorfitAgent.named(admission.nodeName());
        // Only the node that it is to start on counts: a machine lacks the name of a sandbox that a run returns to.
        if (agent == null
                || !agent.takesBuilds()
                || (admission == null && !new AgentGate(agent).runsWithoutSandbox(reservation.request()))) {
            return null;
        }
        CauseOfBlockage cause = veto(agent, item);
        return cause == null || cause.equals(AgentGate.NOT_RESERVED) || cause.equals(AgentGate.NOT_READY)
                ? null
                : new QueueView.Bar(
                        "is barred from " + agent.getNodeName() + " (" + cause.getShortDescription() + ")",
                        agent.tenantsOfMachine().stream()
                                .allMatch(tenant -> tenant.id().equals(QueueItemState.idOf(item))));
    }

    private static List<Node> otherFreeNodes() {
        return Arrays.stream(Jenkins.get().getComputers())
                .filter(computer -> !(computer instanceof FlavorfitComputer))
                .filter(computer -> computer.isOnline() && computer.isAcceptingTasks() && computer.isPartiallyIdle())
                .map(Computer::getNode)
                .filter(Objects::nonNull)
                .toList();
    }

    /** A build without requirements is ours only while no other agent is free for it. */
    private static boolean needsUs(Queue.BuildableItem item, List<Node> freeElsewhere) {
        if (item.isPending() || Builds.isResuming(item)) {
            return false;
        }
        if (item.task instanceof Queue.FlyweightTask) {
            // A matrix job's parent takes no room once it runs, but needs an agent to run on.
            return BuildLabel.tiesToUs(item.getAssignedLabel());
        }
        return LabelSwap.of(item) != null || freeElsewhere.stream().noneMatch(node -> veto(node, item) == null);
    }

    /** That of the node with its properties, or of another plugin's dispatcher. */
    private static @Nullable CauseOfBlockage veto(Node node, Queue.BuildableItem item) {
        return Stream.concat(
                        Stream.of(node).map(asked -> OtherPlugins.ask(asked, () -> asked.canTake(item))),
                        QueueTaskDispatcher.all().stream()
                                .filter(dispatcher -> !(dispatcher instanceof FlavorfitQueueTaskDispatcher
                                        || item.task instanceof Queue.FlyweightTask))
                                .map(dispatcher -> OtherPlugins.ask(dispatcher, () -> dispatcher.canTake(node, item))))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static List<Long> queueIdsOn(FlavorfitAgent agent) {
        Computer computer = agent.toComputer();
        return computer == null
                ? List.of()
                : computer.getExecutors().stream()
                        .map(Executor::getCurrentWorkUnit)
                        .filter(Objects::nonNull)
                        .map(work -> work.context.item.getId())
                        .toList();
    }

    /** A sort that fails halfway may have lost items, so it gets a copy. */
    private static <T> void sort(QueueSorter sorter, List<T> items, Consumer<List<T>> sorting) {
        List<T> copy = new ArrayList<>(items);
        if (OtherPlugins.tell(sorter, () -> sorting.accept(copy))) {
            items.clear();
            items.addAll(copy);
        }
    }

    /** Jenkins sorts the two kinds apart, so they are merged by age. */
    private static List<Queue.Item> inOrder(List<Queue.BlockedItem> blocked, List<Queue.BuildableItem> buildable) {
        blocked.sort(Comparator.comparingLong(Queue.Item::getId));
        buildable.sort(Comparator.comparingLong(Queue.Item::getId));
        QueueSorter sorter = Queue.getInstance().getSorter();
        if (sorter != null) {
            sort(sorter, blocked, sorter::sortBlockedItems);
            sort(sorter, buildable, sorter::sortBuildableItems);
        }
        Deque<Queue.Item> first = new ArrayDeque<>(blocked);
        Deque<Queue.Item> second = new ArrayDeque<>(buildable);
        List<Queue.Item> merged = new ArrayList<>();
        while (!first.isEmpty() || !second.isEmpty()) {
            boolean firstIsOlder = second.isEmpty()
                    || (!first.isEmpty()
                            && first.getFirst().getId() < second.getFirst().getId());
            merged.add((firstIsOlder ? first : second).removeFirst());
        }
        return merged;
    }
}
