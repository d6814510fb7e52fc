package io.jenkins.plugins.flavorfit.engine.fleet;

import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.model.Allocation;
import io.jenkins.plugins.flavorfit.engine.model.Block;
import io.jenkins.plugins.flavorfit.engine.model.BuildRequest;
import io.jenkins.plugins.flavorfit.engine.model.Machine;
import io.jenkins.plugins.flavorfit.engine.model.Offer;
import io.jenkins.plugins.flavorfit.engine.model.Resources;
import io.jenkins.plugins.flavorfit.engine.provider.Instance;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import io.jenkins.plugins.flavorfit.engine.spec.PlannerTuning;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reconciler's record of one machine. */
final class MachineState {
    private static final int WORKSPACES_KNOWN = 32;
    private static final long AWAITED_MILLIS = 10 * Durations.MINUTE;

    final String id;
    final Offer offer;
    final long requestedAt;

    /** Known even for a node that was found with no record. */
    final @Nullable String blockId;

    @Nullable
    String providerId;
    /** When its next call, to connect or to release, is due. */
    long callAt = Long.MIN_VALUE;

    boolean callUnderWay;
    final Backoff retries = new Backoff(Durations.SECOND / 2, 5 * Durations.MINUTE);
    /** When to stop waiting for its agent. */
    long deadline = Durations.NEVER;
    /** Until then the cloud may have it and yet deny that. */
    long unsureUntil = Long.MIN_VALUE;

    int listingsMissed;
    /** Its first listing after the last one that failed. */
    long listedSince = Durations.NEVER;
    /** Why the cloud seems no longer to run it. */
    @Nullable
    Reason suspicion;
    /** False for a machine from before a restart, whose start says nothing about boot times. */
    boolean launchSeen;

    /** Whether another node of its block has failed to start. */
    boolean failureCounted;

    /** Whether the cloud has said that it will take the machine back. */
    boolean warned;

    /** When this reconciler learned that its block had left the queue. */
    long foundStartedAt = Durations.NEVER;

    /** While it is being released: until when it may be stopped instead of deleted. */
    long stopUntil = Long.MIN_VALUE;

    /** Until then it is kept although no build needs it. */
    long wantedUntil = Long.MIN_VALUE;

    /** Whether a run that has left a workspace on it may return. */
    boolean awaited;

    /** Until then a listing may show it as it was before it was stopped. */
    long settledAt = Long.MIN_VALUE;

    private boolean stopped;

    /** In any of its lives. */
    private long firstReadyAt = Durations.NEVER;

    private @Nullable Allocation allocation;
    private Machine.Phase phase = Machine.Phase.REQUESTED;
    private @Nullable Reason drainReason;
    private boolean kept;
    private @Nullable String scope;
    private @Nullable String address;
    private Resources capacity;
    private long readyAt = Durations.NEVER;
    private long idleSince;
    private int jobsServed;
    private List<String> workspaces = List.of();
    private final List<Machine.Tenant> tenants = new ArrayList<>(2);
    private @Nullable Machine view;

    MachineState(String id, Offer offer, @Nullable String scope, long requestedAt, @Nullable Allocation allocation) {
        this.id = id;
        this.allocation = allocation;
        blockId = Block.idOf(id);
        this.offer = offer;
        this.scope = scope;
        this.requestedAt = requestedAt;
        capacity = offer.usable();
    }

    static MachineState restored(SavedState.SavedMachine saved) {
        MachineState machine =
                new MachineState(saved.id(), saved.offer(), saved.scope(), saved.requestedAt(), saved.allocation());
        machine.providerId = saved.providerId();
        machine.address = saved.address();
        machine.capacity = saved.capacity();
        machine.readyAt = saved.readyAt();
        machine.jobsServed = saved.jobsServed();
        machine.stopped = saved.stopped();
        machine.firstReadyAt = saved.firstReadyAt();
        machine.workspaces = saved.workspaces();
        machine.drainReason = saved.draining() ? new Reason.Stated("it was draining before the restart") : null;
        if (saved.releasing()) {
            machine.phase = Machine.Phase.RELEASING;
        } else if (saved.stopped()) {
            machine.phase = Machine.Phase.STOPPED;
        } else {
            machine.phase = saved.address() == null ? Machine.Phase.BOOTING : Machine.Phase.CONNECTING;
        }
        return machine;
    }

    SavedState.SavedMachine save() {
        return new SavedState.SavedMachine(
                id,
                providerId,
                address,
                offer,
                capacity,
                scope,
                requestedAt,
                readyAt,
                jobsServed,
                drainReason != null,
                phase == Machine.Phase.RELEASING,
                allocation,
                stopped,
                firstReadyAt,
                workspaces);
    }

    /** The same machine from now on, stopped or requested anew. Each life is billed by itself. */
    MachineState nextLife(Machine.Phase next, long now) {
        MachineState machine = new MachineState(id, offer, scope, now, null);
        machine.providerId = providerId;
        machine.capacity = capacity;
        machine.jobsServed = jobsServed;
        machine.workspaces = workspaces;
        machine.drainReason = drainReason;
        machine.firstReadyAt = firstReadyAt;
        machine.phase = next;
        machine.stopped = next == Machine.Phase.STOPPED;
        machine.readyAt = machine.stopped ? readyAt : Durations.NEVER;
        machine.idleSince = now;
        return machine;
    }

    /** Until when it stays, if it is idle and in nobody's way. */
    long keptUntil(PlannerTuning tuning) {
        long idle = Math.max(awaited ? AWAITED_MILLIS : 0, jobsServed > 0 ? tuning.minIdleMillis() : 0);
        return idle == 0 ? wantedUntil : Math.max(wantedUntil, idleSince + Math.min(idle, tuning.maxIdleMillis()));
    }

    void notePaused(Set<String> buildIds) {
        if (tenants.stream()
                .anyMatch(tenant ->
                        tenant.paused() != buildIds.contains(tenant.build().id()))) {
            tenants.replaceAll(tenant -> new Machine.Tenant(
                    tenant.build(),
                    tenant.since(),
                    buildIds.contains(tenant.build().id())));
            view = null;
        }
    }

    /** Also while it is deleted after that. */
    boolean isStopped() {
        return stopped;
    }

    boolean isRestarting() {
        return !wasEverReady() && firstReadyAt != Durations.NEVER;
    }

    long firstReadyAt() {
        return firstReadyAt;
    }

    Machine view() {
        if (view == null) {
            Resources free = capacity;
            for (Machine.Tenant tenant : tenants) {
                free = free.minus(tenant.build().needs());
            }
            Machine.Standing unlessKept = drainReason == null ? Machine.Standing.OPEN : Machine.Standing.DRAINING;
            view = new Machine(
                    id,
                    stopped ? offer.stopped() : offer,
                    capacity,
                    free,
                    phase,
                    kept ? Machine.Standing.KEPT : unlessKept,
                    scope,
                    address,
                    requestedAt,
                    readyAt,
                    idleSince,
                    List.copyOf(tenants),
                    providerId,
                    jobsServed,
                    workspaces,
                    allocation);
        }
        return view;
    }

    Machine.Phase phase() {
        return phase;
    }

    void enter(Machine.Phase next) {
        phase = next;
        callAt = Long.MIN_VALUE;
        retries.reset();
        view = null;
    }

    void identify(String inTheCloud) {
        providerId = inTheCloud;
        view = null;
    }

    void locate(String reachedAt) {
        address = reachedAt;
        view = null;
    }

    /** Takes in what a batch queue says. Returns whether the block has started, or its end has moved. */
    boolean allocate(Instance report, long now) {
        Allocation before = allocation;
        if (before == null) {
            return false;
        }
        allocation = report.update(before, now);
        if (allocation.hasStarted() && !before.hasStarted()) {
            foundStartedAt = now;
        }
        view = null;
        return allocation.endsAt() != before.endsAt();
    }

    boolean wasEverReady() {
        return readyAt != Durations.NEVER;
    }

    void firstReady(Resources measuredCapacity, long now) {
        capacity = measuredCapacity;
        readyAt = now;
        firstReadyAt = Math.min(firstReadyAt, now);
        view = null;
    }

    /** Its tenants keep what they were promised. Returns whether enough is left for a build that asks for no disk. */
    boolean shrinkDisk(long usableBytes) {
        long promised = tenants.stream()
                .mapToLong(tenant -> tenant.build().needs().diskBytes())
                .sum();
        long disk = Math.min(capacity.diskBytes(), Math.max(promised, usableBytes));
        capacity = new Resources(capacity.cores(), capacity.memoryBytes(), disk, capacity.gpus());
        view = null;
        return usableBytes >= Math.min(Size.GIB, offer.usable().diskBytes() / 4);
    }

    void restartIdleClock(long now) {
        idleSince = now;
        view = null;
    }

    @Nullable
    Reason drainReason() {
        return drainReason;
    }

    void drain(Reason reason) {
        drainReason = Objects.requireNonNullElse(drainReason, reason);
        view = null;
    }

    boolean isKept() {
        return kept;
    }

    void keep(boolean byAdministrator, long now) {
        if (kept != byAdministrator) {
            kept = byAdministrator;
            restartIdleClock(now);
        }
    }

    boolean isEmpty() {
        return tenants.isEmpty();
    }

    void admit(BuildRequest build, long now) {
        tenants.add(new Machine.Tenant(build, now));
        dedicate(build.scope());
        jobsServed++;
        view = null;
    }

    /** The first scope stands. */
    void dedicate(String first) {
        scope = scope == null ? first : scope;
        view = null;
    }

    /** A tenant has come to use more than it reserved. That may leave less than no room. */
    void grow(BuildRequest build) {
        tenants.replaceAll(
                tenant -> tenant.build().id().equals(build.id()) ? new Machine.Tenant(build, tenant.since()) : tenant);
        view = null;
    }

    /** For a build that was found running: if that was before a restart, it has been counted already. */
    void countedBefore() {
        if (!launchSeen) {
            jobsServed = Math.max(jobsServed - 1, tenants.size());
            view = null;
        }
    }

    void dismiss(String buildId, long now) {
        tenants.removeIf(tenant -> tenant.build().id().equals(buildId));
        restartIdleClock(now);
    }

    void keepWorkspaceOf(BuildRequest build) {
        workspaces = Stream.concat(Stream.of(build.name()), workspaces.stream())
                .distinct()
                .limit(WORKSPACES_KNOWN)
                .toList();
        view = null;
    }

    /** One that no build has been placed on may serve another scope than it was launched for. */
    void forgetScopeIfUnused() {
        if (jobsServed == 0) {
            scope = null;
            view = null;
        }
    }
}
