package io.jenkins.plugins.flavorfit.replay.peers;

import io.jenkins.plugins.flavorfit.engine.plan.Plan;
import io.jenkins.plugins.flavorfit.engine.plan.Planner;
import io.jenkins.plugins.flavorfit.engine.plan.Snapshot;

/** A model of a tool that people use today. Each releases a machine once it has been idle for a fixed time. */
public abstract class Peer implements Planner {
    private final long idleMillis;

    Peer(long idleMillis) {
        this.idleMillis = idleMillis;
    }

    public long idleMillis() {
        return idleMillis;
    }

    @Override
    public final Plan plan(Snapshot snapshot) {
        // Even with no idle time, a machine must last until the jobs that wait have been offered it.
        PeerRound round = new PeerRound(snapshot, Math.max(1, idleMillis));
        if (!round.queue.isEmpty()) {
            serve(round);
        }
        return round.finish();
    }

    /** Starts, launches for or holds each job of the queue. */
    abstract void serve(PeerRound round);
}
