package io.jenkins.plugins.flavorfit.engine.control;

import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.plan.Machine;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The machines that the controller answers for, and the jobs that hold room on them. */
final class Fleet {
    /** A job's hold on a machine: a reservation until it has started. */
    static final class Lease {
        final Job job;
        final Tracked machine;
        final long since;
        /** Whether the job ran before we knew of it, so that its runtime is not known. */
        boolean foundRunning;

        Lease(Job job, Tracked machine, long since) {
            this.job = job;
            this.machine = machine;
            this.since = since;
        }
    }

    private final Map<String, Tracked> machines = new LinkedHashMap<>();
    private final Map<String, Lease> leases = new LinkedHashMap<>();
    private final Map<String, Lease> reservations = new LinkedHashMap<>();
    private boolean unsaved;

    Collection<Tracked> all() {
        return machines.values();
    }

    @Nullable
    Tracked get(String machineId) {
        return machines.get(machineId);
    }

    void add(Tracked machine) {
        machines.put(machine.id, machine);
        changed();
    }

    void remove(Tracked machine) {
        machines.remove(machine.id);
        changed();
    }

    /** The machine with the other nodes of its block, if it is in one. */
    List<Tracked> blockOf(Tracked machine) {
        String block = machine.blockId;
        return block == null
                ? List.of(machine)
                : machines.values().stream()
                        .filter(node -> block.equals(node.blockId))
                        .toList();
    }

    List<Machine> views() {
        List<Machine> views = new ArrayList<>(machines.size());
        for (Tracked machine : machines.values()) {
            views.add(machine.view());
        }
        return views;
    }

    Lease reserve(Job job, Tracked machine, long now) {
        Lease lease = new Lease(job, machine, now);
        machine.admit(job, now);
        leases.put(job.id(), lease);
        reservations.put(job.id(), lease);

        changed();
        return lease;
    }

    void confirm(String jobId) {
        reservations.remove(jobId);
    }

    boolean isOnlyReserved(String jobId) {
        return reservations.containsKey(jobId);
    }

    @Nullable
    Lease lease(String jobId) {
        return leases.get(jobId);
    }

    List<Lease> leases() {
        return List.copyOf(leases.values());
    }

    @Nullable
    Lease oldestReservation() {
        return reservations.isEmpty() ? null : reservations.values().iterator().next();
    }

    void end(Lease lease, long now) {
        leases.remove(lease.job.id());
        reservations.remove(lease.job.id());
        lease.machine.dismiss(lease.job.id(), now);
    }

    /** Notes that the stored state is behind. */
    void changed() {
        unsaved = true;
    }

    boolean isUnsaved() {
        return unsaved;
    }

    void saved() {
        unsaved = false;
    }
}
