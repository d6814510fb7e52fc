package io.jenkins.plugins.flavorfit.engine.plan;

import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Resources;
import org.jspecify.annotations.Nullable;

/** The room on one machine, as a planning round fills it. */
public final class Room {
    private final Machine machine;
    private Resources free;
    private int jobs;
    private boolean exclusive;
    private @Nullable String scope;

    public Room(Machine machine) {
        this.machine = machine;
        free = machine.free();
        jobs = machine.tenants().size();
        exclusive = machine.isTakenExclusively();
        scope = machine.scope();
    }

    public Machine machine() {
        return machine;
    }

    public Resources free() {
        return free;
    }

    public int jobs() {
        return jobs;
    }

    public boolean isReady() {
        return machine.phase() == Machine.Phase.READY;
    }

    public boolean holds(Job job) {
        return free.holds(job.needs())
                && (jobs == 0 || !(exclusive || job.demand().exclusive()))
                && (scope == null || scope.equals(job.scope()))
                && machine.offer().serves(job);
    }

    public void take(Job job) {
        free = free.minus(job.needs());
        jobs++;
        exclusive = job.demand().exclusive();
        scope = job.scope();
    }
}
