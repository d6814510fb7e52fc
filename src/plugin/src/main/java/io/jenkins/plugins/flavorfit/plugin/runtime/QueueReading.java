package io.jenkins.plugins.flavorfit.plugin.runtime;

import hudson.model.Computer;
import hudson.model.Executor;
import hudson.model.Node;
import hudson.model.Queue;
import hudson.model.queue.QueueSorter;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitAgent;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitComputer;
import io.jenkins.plugins.flavorfit.plugin.builds.Builds;
import io.jenkins.plugins.flavorfit.plugin.builds.Claim;
import io.jenkins.plugins.flavorfit.plugin.label.LabelSwap;
import io.jenkins.plugins.flavorfit.plugin.queue.Gate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import jenkins.model.Jenkins;

/**
 * Jenkins' queue and our agents, read at one moment.
 *
 * @param waiting the builds that may be ours and that nothing else holds back, in the queue's order
 * @param running by machine id
 */
record QueueReading(List<Queue.Item> waiting, Map<String, List<Job>> running) {
    /** Takes the queue's lock, so that no build is seen twice or missed on its way to an executor. */
    static QueueReading take(String runtimeKey) {
        List<Queue.BlockedItem> blocked = new ArrayList<>();
        List<Queue.BuildableItem> buildable = new ArrayList<>();
        Map<String, List<Job>> running = new LinkedHashMap<>();
        Queue.withLock(() -> {
            Set<Long> live = new HashSet<>();
            List<Node> freeElsewhere = otherFreeNodes();
            for (Queue.Item item : Queue.getInstance().getItems()) {
                live.add(item.getId());
                if (item instanceof Queue.BlockedItem held && held.getCauseOfBlockage() instanceof Gate.AwaitingRoom) {
                    blocked.add(held);
                } else if (item instanceof Queue.BuildableItem ready && needsUs(ready, freeElsewhere)) {
                    buildable.add(ready);
                }
            }
            for (FlavorfitAgent agent : FlavorfitAgent.all()) {
                live.addAll(queueIdsOn(agent));
                if (agent.runtimeKey().equals(runtimeKey)) {
                    running.put(agent.getNodeName(), agent.tenants());
                }
            }
            Claim.keepOnly(live);
        });
        return new QueueReading(inOrder(blocked, buildable), running);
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
        if (item.isPending() || item.task instanceof Queue.FlyweightTask || Builds.isResuming(item)) {
            return false;
        }
        return LabelSwap.of(item) != null || freeElsewhere.stream().noneMatch(node -> node.canTake(item) == null);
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

    /** Jenkins sorts the two kinds apart, so they are merged by age. */
    private static List<Queue.Item> inOrder(List<Queue.BlockedItem> blocked, List<Queue.BuildableItem> buildable) {
        blocked.sort(Comparator.comparingLong(Queue.Item::getId));
        buildable.sort(Comparator.comparingLong(Queue.Item::getId));
        QueueSorter sorter = Queue.getInstance().getSorter();
        if (sorter != null) {
            sorter.sortBlockedItems(blocked);
            sorter.sortBuildableItems(buildable);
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
