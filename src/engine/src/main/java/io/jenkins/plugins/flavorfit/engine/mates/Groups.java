package io.jenkins.plugins.flavorfit.engine.mates;

import io.jenkins.plugins.flavorfit.engine.plan.Plan;
import io.jenkins.plugins.flavorfit.engine.plan.Planner;
import io.jenkins.plugins.flavorfit.engine.plan.Snapshot;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Starts the members of each group together, on any number of controllers. Each controller plans through
 * {@link #planner}. It reads no clock, and may be used from any thread.
 *
 * <p>A held room is no reservation: the job stays in its controller's queue, and the planner is shown the room as taken.
 * Members are placed only once all of them have room.
 */
public final class Groups {
    /** A latecomer to a failed group learns of it for this long. */
    private static final long FAILURE_KEPT_MILLIS = Durations.HOUR;

    private record Key(String owner, String name) {}

    private final Runnable wakeAll;
    private final Map<String, Member> byJobId = new LinkedHashMap<>();
    /** The groups that still lack a member, failed or not. */
    private final Map<Key, Group> forming = new HashMap<>();
    /** Oldest first. */
    private final List<Group> active = new ArrayList<>();

    private volatile boolean inUse;

    /** @param wakeAll makes every controller take a step soon; it must not block */
    public Groups(Runnable wakeAll) {
        this.wakeAll = wakeAll;
    }

    /** Call it before the job is submitted. A group that is full is closed, and its name is free for the next. */
    public synchronized Member join(Mate mate, long now) {
        forming.values()
                .removeIf(old -> old.failure != null && now - old.members.get(0).joinedAt > FAILURE_KEPT_MILLIS);
        Key key = new Key(mate.owner(), mate.terms().name());
        Group group = forming.get(key);
        if (group == null || (group.failure != null && !isLatecomer(mate, group))) {
            group = new Group(mate.terms());
            forming.put(key, group);
        }
        Member member = new Member(mate, group, now);
        group.members.add(member);
        byJobId.put(mate.jobId(), member);
        inUse = true;
        if (mate.terms().size() != group.terms.size()) {
            group.fail("'" + group.members.get(0).mate.name() + "' counts " + group.terms.size() + " members and '"
                    + mate.name() + "' counts " + mate.terms().size() + "; write the same members= for each");
        }
        if (group.failure == null && group.isComplete()) {
            forming.remove(key);
            group.completeAt = now;
            active.add(group);
        }
        wakeAll.run();
        return member;
    }

    private static boolean isLatecomer(Mate mate, Group failed) {
        return failed.members.get(0).mate.occasion().equals(mate.occasion())
                && failed.members.stream()
                        .noneMatch(member -> member.mate.name().equals(mate.name()));
    }

    /**
     * The job no longer waits. Unless its group has started, that fails its mates.
     *
     * @param how such as "was aborted"
     */
    public synchronized void left(String jobId, String how) {
        Member member = byJobId.remove(jobId);
        if (member != null) {
            member.group.fail("its member '" + member.mate.name() + "' " + how);
            tidy();
            wakeAll.run();
        }
    }

    /**
     * Wraps a cloud's planner. Unlike that one, its {@code plan} moves groups on, so each plan must be carried out.
     *
     * @param cloud any name that is this controller's alone
     */
    public Planner planner(String cloud, Stance stance, Planner inner) {
        return new Planner() {
            @Override
            public Plan plan(Snapshot snapshot) {
                return inUse ? planWithGroups(cloud, stance, inner, snapshot) : inner.plan(snapshot);
            }

            @Override
            public Plan planWhole(Snapshot snapshot) {
                return inner.planWhole(inUse ? asHeld(cloud, snapshot) : snapshot);
            }
        };
    }

    private synchronized Snapshot asHeld(String cloud, Snapshot snapshot) {
        Site site = new Site(cloud, snapshot, byJobId);
        return site.showing(site.contenders(active), site.machines(member -> true), snapshot.launchBan());
    }

    private synchronized Plan planWithGroups(String cloud, Stance stance, Planner inner, Snapshot snapshot) {
        Site site = new Site(cloud, snapshot, byJobId);
        Plan plan = new GroupRound(site, stance, inner, active).plan(byJobId.values());
        boolean changed = false;
        for (Member member : byJobId.values()) {
            changed |= member.group.changed;
            member.group.changed = false;
        }
        tidy();
        if (changed) {
            wakeAll.run();
        }
        return plan;
    }

    private void tidy() {
        active.removeIf(group -> !group.isActive());
        byJobId.values().removeIf(Member::mayStart);
        inUse = !byJobId.isEmpty();
    }
}
