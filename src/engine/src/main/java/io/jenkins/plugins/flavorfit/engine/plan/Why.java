package io.jenkins.plugins.flavorfit.engine.plan;

import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import io.jenkins.plugins.flavorfit.engine.fit.Resources;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.quantity.Words;

/** The reasons that planners give. */
public final class Why {
    private Why() {}

    /** A job goes to a machine that is up. */
    public record HasRoom(Resources free, int neighbours) implements Reason {
        @Override
        public String text() {
            return neighbours == 0
                    ? "it is idle, with " + free + " free"
                    : "it has " + free + " free beside " + Words.count(neighbours, "other job");
        }
    }

    /** A machine is launched, or a job goes to the machine that was launched for it. */
    public record CheapestFit(Offer offer, int jobs, Resources together) implements Reason {
        @Override
        public String text() {
            boolean diskUnknown = together.diskBytes() > 0 && !offer.usable().isDiskKnown();
            return offer.flavor().name() + " is the "
                    + (offer.flavor().pricePerHour() == null ? "smallest" : "cheapest")
                    + " flavor that holds " + (jobs == 1 ? "" : jobs + " jobs together: ") + together
                    + (diskUnknown ? " (its disk is unknown, so that was not checked)" : "");
        }
    }

    /** A job waits for a machine that is not up yet. */
    public record Starting(String machineId, Offer offer) implements Reason {
        @Override
        public String text() {
            return machineId + " is starting, as " + offer;
        }
    }

    /** A limit forbids the launch that a job needs. */
    public record AtCap(String cap) implements Reason {
        @Override
        public String text() {
            return "no machine has room, and the cloud is at its cap of " + cap;
        }
    }

    /** A machine is released for want of work. */
    public record Idle(long millis) implements Reason {
        @Override
        public String text() {
            return "it has been idle for " + Durations.format(millis);
        }
    }

    /** An idle machine is released so that another may be launched. */
    public record MakesWay() implements Reason {
        @Override
        public String text() {
            return "it is idle, and a waiting job needs its place under the cap";
        }
    }
}
