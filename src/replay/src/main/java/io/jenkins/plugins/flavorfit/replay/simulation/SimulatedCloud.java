package io.jenkins.plugins.flavorfit.replay.simulation;

import io.jenkins.plugins.flavorfit.engine.cloud.Instance;
import io.jenkins.plugins.flavorfit.engine.cloud.LaunchRequest;
import io.jenkins.plugins.flavorfit.engine.cloud.Removal;
import io.jenkins.plugins.flavorfit.engine.control.CloudPort;
import io.jenkins.plugins.flavorfit.engine.control.Reply;
import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import io.jenkins.plugins.flavorfit.engine.fit.Measurement;
import io.jenkins.plugins.flavorfit.engine.plan.Machine;
import io.jenkins.plugins.flavorfit.replay.outcome.Ledger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cloud in which every launch succeeds after a fixed time, and all else takes none. */
final class SimulatedCloud implements CloudPort {
    private final Agenda agenda;
    private final Supply supply;
    private final Ledger ledger;

    SimulatedCloud(Agenda agenda, Supply supply, Ledger ledger) {
        this.agenda = agenda;
        this.supply = supply;
        this.ledger = ledger;
    }

    @Override
    public void flavors(String template, Reply<List<Flavor>> reply) {
        agenda.after(0, () -> reply.done(supply.flavors().apply(template)));
    }

    @Override
    public void launch(LaunchRequest request, Reply<Instance> reply) {
        String id = request.machineId();
        ledger.requested(id, request.flavor(), agenda.now());
        agenda.after(supply.bootMillis(), () -> reply.done(Instance.running(id, id, id)));
    }

    @Override
    public void list(Reply<List<Instance>> reply) {
        throw new IllegalStateException("A controller with simulated timing does not list its cloud");
    }

    @Override
    public void release(String machineId, @Nullable String providerId, Reply<Removal> reply) {
        ledger.released(machineId, agenda.now());
        agenda.after(0, () -> reply.done(Removal.GONE));
    }

    @Override
    public void connect(Machine machine, Reply<Measurement> reply) {
        ledger.ready(machine.id(), agenda.now());
        agenda.after(0, () -> reply.done(Measurement.NONE));
    }
}
