package io.jenkins.plugins.flavorfit.plugin.mates;

import hudson.Extension;
import hudson.ExtensionList;
import hudson.model.Queue;
import io.jenkins.plugins.flavorfit.FlavorfitCloud;
import io.jenkins.plugins.flavorfit.engine.mates.GroupTerms;
import io.jenkins.plugins.flavorfit.engine.mates.Groups;
import io.jenkins.plugins.flavorfit.engine.mates.Mate;
import io.jenkins.plugins.flavorfit.engine.mates.Member;
import io.jenkins.plugins.flavorfit.engine.plan.Planner;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitAgent;
import io.jenkins.plugins.flavorfit.plugin.builds.Builds;
import io.jenkins.plugins.flavorfit.plugin.builds.Claim;
import io.jenkins.plugins.flavorfit.plugin.runtime.Runtimes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jenkinsci.plugins.workflow.actions.ThreadNameAction;
import org.jenkinsci.plugins.workflow.graph.FlowNode;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Tells {@link Groups} which queued builds name a group, and when they leave. Keep it off the queue's lock. */
@Extension
@Restricted(NoExternalUse.class)
public final class GroupedBuilds {
    public static final String ONLY_FOR_BRANCHES =
            "only a node block in a branch of a Pipeline's parallel step can be in a group";

    private final Groups groups = new Groups(() -> Runtimes.get().wakeAll());
    private final Set<Claim> waiting = new LinkedHashSet<>();

    public static GroupedBuilds get() {
        return ExtensionList.lookupSingleton(GroupedBuilds.class);
    }

    public Planner plannerOf(String runtimeKey, FlavorfitCloud cloud) {
        return groups.planner(runtimeKey, cloud.stance(), cloud.planner());
    }

    /** Why a routed build can never run, by its own fault or its group's, or null. Call it before planning for it. */
    public static @Nullable String deadEnd(Claim claim) {
        GroupTerms terms = claim.route().group();
        String own = claim.route().deadEnd();
        return terms == null ? own : get().follow(claim, terms, own);
    }

    private synchronized @Nullable String follow(Claim claim, GroupTerms terms, @Nullable String ownDeadEnd) {
        Member member = claim.member();
        if (member == null) {
            Mate mate = mateOf(claim, terms);
            if (mate == null) {
                return ownDeadEnd != null
                        ? ownDeadEnd
                        : "its label has group=" + terms.name() + ", but " + ONLY_FOR_BRANCHES;
            }
            // Another cloud may have read the queue before it left.
            if (hasLeft(claim)) {
                return "it has left the queue";
            }
            member = groups.join(mate, System.currentTimeMillis());
            claim.setMember(member);
            waiting.add(claim);
        }
        member.setMovable(claim.route().fromCurrent().size() > 1);
        if (ownDeadEnd != null) {
            groups.left(claim.jobId(), "was refused: " + ownDeadEnd);
            return ownDeadEnd;
        }
        return member.failure();
    }

    private static @Nullable Mate mateOf(Claim claim, GroupTerms terms) {
        Queue.Task task = claim.item().task;
        FlowNode node = Builds.flowNode(task);
        Builds.BlockId block = Builds.blockId(task);
        if (node == null || block == null) {
            return null;
        }
        for (FlowNode around : node.getEnclosingBlocks()) {
            ThreadNameAction branch = around.getPersistentAction(ThreadNameAction.class);
            if (branch != null) {
                String parallelStep = Objects.requireNonNullElse(around.getEnclosingId(), "");
                List<Builds.BlockId> enclosing = Builds.enclosing(task);
                Set<String> outerJobs = FlavorfitAgent.all().stream()
                        .flatMap(agent -> agent.jobIdsOf(enclosing))
                        .collect(Collectors.toSet());
                return new Mate(claim.jobId(), branch.getThreadName(), block.runId(), parallelStep, terms, outerJobs);
            }
        }
        return null;
    }

    /** Call it before {@link #deadEnd}, so that a block that is tried again does not meet its former self. */
    public synchronized void noteDepartures() {
        for (Claim claim : List.copyOf(waiting)) {
            if (hasLeft(claim)) {
                waiting.remove(claim);
                groups.left(claim.jobId(), "was aborted while it waited");
            }
        }
    }

    private static boolean hasLeft(Claim claim) {
        return !claim.equals(Claim.find(claim.item()))
                || Queue.getInstance().getItem(claim.item().getId()) instanceof Queue.LeftItem;
    }
}
