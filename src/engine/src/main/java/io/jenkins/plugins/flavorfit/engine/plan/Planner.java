package io.jenkins.plugins.flavorfit.engine.plan;

/** A policy. It is pure: it changes nothing, and the same snapshot gives the same plan. */
public interface Planner {
    Plan plan(Snapshot snapshot);
}
