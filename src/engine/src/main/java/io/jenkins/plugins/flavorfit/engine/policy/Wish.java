package io.jenkins.plugins.flavorfit.engine.policy;

import io.jenkins.plugins.flavorfit.engine.fit.Catalog;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import io.jenkins.plugins.flavorfit.engine.fit.Shelf;
import io.jenkins.plugins.flavorfit.engine.learn.Spread;
import io.jenkins.plugins.flavorfit.engine.plan.Waiting;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A waiting job, with what the planner expects of it.
 *
 * @param position in the queue
 * @param alone the cheapest offer that holds it, if one can be launched now
 * @param costAlone of running it on a new machine of its own: the yardstick for all other choices
 */
record Wish(int position, Waiting waiting, Spread runtime, Shelf shelf, @Nullable Offer alone, double costAlone) {

    static Wish of(int position, Waiting waiting, Catalog catalog, Costs costs) {
        Job job = waiting.job();
        Spread runtime = costs.runtime(job);
        Shelf shelf = catalog.shelf(job);
        Offer alone = shelf.cheapest(job.needs());
        if (alone != null && alone.flavor().canGrow()) {
            alone = alone.sizedFor(List.of(job));
            alone = costs.caps().admitsAlone(alone) ? alone : null;
        }
        double cost = alone == null
                ? 1
                : costs.ofLife(alone, costs.boot(alone) + runtime.mean()) + costs.ofWaiting(costs.boot(alone));
        return new Wish(position, waiting, runtime, shelf, alone, cost);
    }

    /** 1 if the two are expected to run equally long, and more the more they differ. */
    double unlikeness(Wish other) {
        double ratio = (runtime.mean() + Durations.MINUTE) / (other.runtime.mean() + Durations.MINUTE);
        return Math.max(ratio, 1 / ratio);
    }

    /** Equal for jobs whose expected lengths are within a factor of about two. */
    int orderOfLength() {
        return Math.getExponent(runtime.mean() + Durations.MINUTE);
    }

    Job job() {
        return waiting.job();
    }

    /** What its runtime costs on the cheapest flavor that holds it. */
    double costOfRunning() {
        return alone == null ? 0 : alone.hourlyCost() * runtime.mean() / Durations.HOUR;
    }

    /** Whether the two can be launched for together. */
    boolean goesWith(Wish other) {
        return shelf.equals(other.shelf) && job().scope().equals(other.job().scope());
    }
}
