package io.jenkins.plugins.flavorfit.engine.fleet;

import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.model.Allocation;
import io.jenkins.plugins.flavorfit.engine.model.Machine;
import io.jenkins.plugins.flavorfit.engine.model.PoolPolicy;
import io.jenkins.plugins.flavorfit.engine.model.Template;
import io.jenkins.plugins.flavorfit.engine.plan.Why;
import io.jenkins.plugins.flavorfit.engine.predict.OverheadPredictor;
import io.jenkins.plugins.flavorfit.engine.provider.Failure;
import io.jenkins.plugins.flavorfit.engine.provider.Instance;
import io.jenkins.plugins.flavorfit.engine.provider.LaunchRequest;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import io.jenkins.plugins.flavorfit.engine.quantity.Words;
import io.jenkins.plugins.flavorfit.engine.spec.CloudSpec;
import io.jenkins.plugins.flavorfit.engine.spec.Timing;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** Takes each machine from its launch to its end, whatever fails on the way. */
record MachineLifecycle(
        Ports ports,
        Fleet fleet,
        CatalogCache catalogs,
        PendingQueue backlog,
        BlockTimings blockTimings,
        SpotLosses spotLosses,
        Supplier<Timing> timing) {
    private static final long RECHECK_MILLIS = 2 * Durations.SECOND;

    /** Takes over a machine that this reconciler did not launch itself. */
    void adopt(MachineState machine) {
        startPatience(machine);
        machine.unsureUntil = machine.wasEverReady()
                ? Long.MIN_VALUE
                : ports.now() + timing.get().listingLagMillis();
        fleet.add(machine);
    }

    /** The time in which another controller had the machines is not held against them. */
    void resume() {
        for (MachineState machine : fleet.all()) {
            startPatience(machine);
            machine.listedSince = Durations.NEVER;
        }
    }

    /** A block may wait in its queue for any length of time. */
    private void startPatience(MachineState machine) {
        machine.deadline = machine.view().isQueued()
                ? Durations.NEVER
                : ports.now() + timing.get().startTimeoutMillis();
    }

    /** One machine, or the nodes of one block. They must be in the stored state already. */
    void launch(List<MachineState> machines) {
        for (MachineState machine : machines) {
            machine.launchSeen = true;
            machine.callUnderWay = true;
            startPatience(machine);
        }
        MachineState first = machines.get(0);
        Allocation allocation = first.view().allocation();
        if (first.isRestarting()) {
            ports.cloud()
                    .start(
                            first.id,
                            Objects.requireNonNull(first.providerId),
                            new Reply<>(instance -> accepted(first, instance), failure -> rejected(first, failure)));
            return;
        }
        ports.cloud()
                .launch(
                        new LaunchRequest(
                                first.id,
                                first.offer.template(),
                                first.offer.flavor(),
                                allocation == null ? null : allocation.block()),
                        new Reply<>(
                                instance -> machines.forEach(machine -> accepted(
                                        machine,
                                        machine.equals(first)
                                                ? instance
                                                : Instance.booting(machine.id, instance.providerId()))),
                                failure -> machines.forEach(machine -> rejected(machine, failure))));
    }

    private void accepted(MachineState machine, Instance instance) {
        machine.callUnderWay = false;
        if (instance.status() == Instance.Status.BOOTING) {
            machine.unsureUntil = ports.now() + timing.get().listingLagMillis();
        }
        if (machine.phase() == Machine.Phase.REQUESTED) {
            machine.enter(Machine.Phase.BOOTING);
        }
        reported(machine, instance);
    }

    private void rejected(MachineState machine, Failure failure) {
        machine.callUnderWay = false;
        if (failure.kind() == Failure.Kind.UNAVAILABLE) {
            machine.unsureUntil = ports.now() + timing.get().listingLagMillis();
        }
        failToStart(machine, failure);
    }

    /** The cloud has said how the machine is. */
    void reported(MachineState machine, Instance instance) {
        if (!instance.providerId().equals(machine.providerId)) {
            machine.identify(instance.providerId());
            fleet.changed();
        }
        Failure failure = instance.failure();
        String address = instance.address();
        boolean isStopped = instance.status() == Instance.Status.STOPPED;
        if (machine.phase() == Machine.Phase.RELEASING
                || (isStopped && machine.isRestarting() && machine.phase() == Machine.Phase.BOOTING)) {
            return;
        }
        if (instance.outdated() && machine.wasEverReady()) {
            drain(machine, new Reason.Stated("its image has been replaced"));
        }
        if (machine.isStopped()) {
            if (!isStopped && ports.now() >= machine.settledAt) {
                release(machine, new Reason.Stated("the cloud no longer has it stopped"));
            }
            return;
        }
        if (failure != null) {
            stopped(machine, failure);
            return;
        }
        machine.suspicion = null;
        String warning = instance.warning();
        if (warning != null && !machine.warned) {
            warned(machine, warning);
        }
        if (machine.allocate(instance, ports.now())) {
            startPatience(machine);
            fleet.changed();
        }
        if (address != null && !address.equals(machine.view().address())) {
            machine.locate(address);
            fleet.changed();
        }
        if (address != null && machine.phase() == Machine.Phase.BOOTING) {
            machine.enter(Machine.Phase.CONNECTING);
        }
    }

    private void warned(MachineState machine, String warning) {
        machine.warned = true;
        machine.drain(new Reason.Stated(warning));
        fleet.changed();
        returnReservations(machine);
        restIfSpot(machine, warning);
        ports.host().warned(machine.view(), warning);
    }

    /** The cloud would likely take its replacement back as well. */
    private void restIfSpot(MachineState machine, String message) {
        if (machine.offer.flavor().spot()) {
            catalogs.launchFailed(machine.offer, new Failure(Failure.Kind.NO_CAPACITY, message));
        }
    }

    /** The cloud says that the machine does not run. Unless it is certainly gone, its own agent is asked first. */
    void stopped(MachineState machine, Failure failure) {
        boolean certain = failure.kind() == Failure.Kind.NOT_FOUND || failure.kind() == Failure.Kind.NO_CAPACITY;
        Reason reason = new Reason.Stated("it was lost: " + failure.message());
        if (!machine.wasEverReady() && machine.drainReason() == null) {
            failToStart(machine, failure);
        } else if (certain) {
            if (!machine.warned) {
                restIfSpot(machine, failure.message());
            }
            release(machine, reason);
        } else {
            machine.suspicion = reason;
            machine.drain(reason);
        }
    }

    void failToStart(MachineState machine, Failure failure) {
        if (machine.phase() == Machine.Phase.RELEASING) {
            return;
        }
        blockTimings.failedToStart(machine);
        if (machine.isRestarting()) {
            // That says nothing against a new machine.
            ports.report(Trouble.Activity.START, machine.id, failure);
        } else if (!machine.failureCounted) {
            // A block fails once, however many nodes it has.

            fleet.blockOf(machine).stream()
                    .filter(node -> !node.equals(machine))
                    .forEach(node -> node.failureCounted = true);
            catalogs.launchFailed(machine.offer, failure);
            if (wasPaidFor(machine, failure)) {
                catalogs.wasted(machine.view(), failure);
                ports.host().failedToStart(machine.view(), failure);
            }
            ports.report(
                    Trouble.Activity.LAUNCH,
                    machine.id + " as " + machine.offer.flavor().name(),
                    failure);
        }
        Reason reason = new Why.FailedToStart(failure.message());
        // Before a restart it may have come further than was stored, so the host has its say.
        if (machine.launchSeen) {
            release(machine, reason);
        } else {
            machine.drain(reason);
        }
    }

    /** A lack of room says nothing against a template, even if the cloud accepted the launch at first. */
    private static boolean wasPaidFor(MachineState machine, Failure failure) {
        return machine.providerId != null
                && !machine.view().isQueued()
                && failure.kind() != Failure.Kind.QUOTA
                && failure.kind() != Failure.Kind.NO_CAPACITY;
    }

    void agentLost(MachineState machine) {
        if (machine.phase() == Machine.Phase.READY) {
            machine.enter(Machine.Phase.CONNECTING);
            machine.deadline = ports.now() + timing.get().startTimeoutMillis();
            returnReservations(machine);
            // Its builds may be queued again before the cloud says what has happened.
            spotLosses.note(machine.view(), ports.now());
        }
    }

    private void returnReservations(MachineState machine) {
        for (Machine.Tenant tenant : machine.view().tenants()) {
            if (fleet.isOnlyReserved(tenant.build().id())) {
                fleet.end(Objects.requireNonNull(fleet.tenancy(tenant.build().id())), ports.now());
                backlog.add(tenant.build());
            }
        }
    }

    void drain(MachineState machine, Reason reason) {
        if (machine.drainReason() == null) {
            machine.drain(reason);
            fleet.changed();
        }
    }

    /** The cloud's settings have changed. */
    void follow(MachineState machine, CloudSpec from, CloudSpec to) {
        Template before = from.template(machine.offer.template());
        Template after = to.template(machine.offer.template());
        if (after == null || (before != null && !before.image().equals(after.image()))) {
            drain(machine, new Reason.Stated("its template was changed or removed"));
        } else if (before != null
                && before.isolation().kind() != after.isolation().kind()) {
            // The builds that it was launched for have another scope now.
            machine.forgetScopeIfUnused();
            discardDisk(machine, after.pool());
        }
    }

    /** A machine that starts again is not set up again, and its new agent would be taken for one with the new settings. */
    void discardDisk(MachineState machine, PoolPolicy pool) {
        if (machine.isStopped() || machine.isRestarting() || machine.stopUntil > ports.now()) {
            drain(machine, new Reason.Stated("its template was changed while it was stopped"));
        } else if (pool.maxStopped() > 0) {
            drain(machine, new Reason.Stated("its template was changed, so it must not be stopped and started again"));
        }
    }

    void remeasured(MachineState machine, Size freeDisk) {
        if (!machine.shrinkDisk(OverheadPredictor.usableDisk(freeDisk))) {
            drain(machine, new Reason.Stated("earlier jobs have left only " + freeDisk + " of its disk free"));
        }
    }

    /** Returns whether the host agreed that the machine is idle. */
    boolean releaseIfIdle(MachineState machine, Reason reason) {
        boolean idle = machine.isEmpty() && !machine.isKept() && ports.host().confirmRelease(machine.view());
        if (idle) {
            release(machine, reason);
        }
        return idle;
    }

    /** As {@link #releaseIfIdle}, but its disk stays. */
    boolean stopIfIdle(MachineState machine, Reason reason) {
        boolean idle = releaseIfIdle(machine, reason);
        if (idle) {
            machine.stopUntil = ports.now() + timing.get().startTimeoutMillis();
        }
        return idle;
    }

    void release(MachineState machine, Reason reason) {
        returnReservations(machine);
        machine.enter(Machine.Phase.RELEASING);
        fleet.changed();
        Machine withTenants = machine.view();

        blockTimings.released(machine);
        spotLosses.note(withTenants, ports.now());
        for (Machine.Tenant tenant : withTenants.tenants()) {
            fleet.end(Objects.requireNonNull(fleet.tenancy(tenant.build().id())), ports.now());
        }
        ports.host().releasing(withTenants, reason);
    }

    /** Releases the drained machines that are empty. Returns when to call again. */
    long releaseDrained(long now) {
        long next = Durations.NEVER;
        for (MachineState machine : fleet.all()) {
            if (machine.phase() == Machine.Phase.BOOTING && now >= machine.deadline && machine.drainReason() == null) {
                failToStart(machine, new Failure(Failure.Kind.UNAVAILABLE, "it was still booting after " + patience()));
            }
            next = Math.min(next, retireIfWorn(machine, now));
            Reason drained = machine.drainReason();
            if (drained != null
                    && machine.isEmpty()
                    && machine.phase() != Machine.Phase.RELEASING
                    && !releaseIfIdle(machine, drained)) {
                next = Math.min(next, now + RECHECK_MILLIS);
            }
        }
        return next;
    }

    /** Drains a machine that has reached its template's limits. Returns when it will. */
    private long retireIfWorn(MachineState machine, long now) {
        PoolPolicy pool = catalogs.poolOf(machine.offer);
        if (pool.equals(PoolPolicy.NONE) || !machine.wasEverReady() || machine.drainReason() != null) {
            return Durations.NEVER;
        }
        Machine view = machine.view();
        long tooOldAt = machine.firstReadyAt() + pool.maxAgeMillis();
        if (now < tooOldAt && view.jobsServed() < pool.maxBuilds()) {
            return Math.min(tooOldAt, Durations.NEVER);
        }
        machine.drain(new Reason.Stated("it has reached its limit of "
                + (now < tooOldAt ? Words.count(pool.maxBuilds(), "job") : Durations.format(pool.maxAgeMillis()))));
        fleet.changed();
        return Durations.NEVER;
    }

    String patience() {
        return Durations.format(timing.get().startTimeoutMillis());
    }
}
