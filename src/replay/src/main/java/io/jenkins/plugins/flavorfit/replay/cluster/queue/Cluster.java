package io.jenkins.plugins.flavorfit.replay.cluster.queue;

import io.jenkins.plugins.flavorfit.engine.mates.Scheme;

/** A fixed number of equal nodes. */
public record Cluster(String name, int nodes, Scheme scheme) {}
