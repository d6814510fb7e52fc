package io.jenkins.plugins.flavorfit.engine.plan;

/** A policy. It is pure: it changes nothing, and the same snapshot gives the same plan. */
public interface Planner {
    /** It may leave the end of a long queue for another round, and then asks for that at once. */
    Plan plan(Snapshot snapshot);

    /** Leaves no job for another round. */
    default Plan planWhole(Snapshot snapshot) {
        return plan(snapshot);
    }
}
