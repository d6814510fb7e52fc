package io.jenkins.plugins.flavorfit.engine.spend;

import io.jenkins.plugins.flavorfit.engine.fit.Resources;
import io.jenkins.plugins.flavorfit.engine.plan.Machine;
import java.util.Arrays;

/** Splits a machine's cost among the jobs on it. */
public final class Shares {
    private Shares() {}

    /** In the order of its tenants, adding up to 1: each pays by the amount of which it takes most. */
    public static double[] of(Machine machine) {
        Resources capacity = machine.capacity();
        double[] shares = machine.tenants().stream()
                .map(tenant -> tenant.job().needs())
                .mapToDouble(needs -> Math.max(
                        Math.max(
                                (double) needs.cores() / Math.max(1, capacity.cores()),
                                (double) needs.gpus() / Math.max(1, capacity.gpus())),
                        (double) needs.memoryBytes() / Math.max(1, capacity.memoryBytes())))
                .toArray();
        double sum = Arrays.stream(shares).sum();
        return Arrays.stream(shares).map(share -> share / sum).toArray();
    }
}
