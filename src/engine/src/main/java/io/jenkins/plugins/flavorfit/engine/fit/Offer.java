package io.jenkins.plugins.flavorfit.engine.fit;

import io.jenkins.plugins.flavorfit.engine.quantity.Words;

/**
 * A flavor in one template, with what jobs can really use of it.
 *
 * @param hourlyCost its price, or an estimate from its size where it has none; always above zero
 * @param forGpuJobsOnly whether it is an accelerator that its template does not allow for other jobs
 */
public record Offer(String template, Flavor flavor, Resources usable, double hourlyCost, boolean forGpuJobsOnly) {
    /** Whether it is of the right kind, whatever its size. */
    public boolean serves(Demand demand) {
        return flavor.arch() == demand.arch()
                && (!forGpuJobsOnly || demand.needs().gpus() > 0);
    }

    public boolean serves(Job job) {
        return serves(job.demand()) && job.templates().contains(template);
    }

    @Override
    public String toString() {
        Double price = flavor.pricePerHour();
        return flavor.name() + " (" + usable + " usable" + (price == null ? "" : ", " + Words.price(price) + " an hour")
                + ")";
    }
}
