package io.jenkins.plugins.flavorfit.engine.plan;

import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import io.jenkins.plugins.flavorfit.engine.quantity.Words;
import org.jspecify.annotations.Nullable;

/** What the limits leave for launches in one planning round. */
public final class Budget {
    private static final double ROUNDING = 1e-9;

    private final Limits limits;
    private final @Nullable Reason ban;
    private int machines;
    private long cores;
    private double hourlySpend;

    public Budget(Snapshot snapshot) {
        limits = snapshot.limits();
        ban = snapshot.launchBan();
        if (!limits.equals(Limits.NONE)) {
            snapshot.machines().forEach(machine -> take(machine.offer()));
        }
    }

    public void take(Offer offer) {
        change(offer, 1);
    }

    public void giveBack(Offer offer) {
        change(offer, -1);
    }

    private void change(Offer offer, int count) {
        machines += count;
        cores += (long) count * offer.flavor().cores();
        hourlySpend += count * offer.flavor().priceOrZero();
    }

    public boolean admits(Offer offer) {
        return hasMachineLeft() && hasCoresFor(offer) && hasMoneyFor(offer);
    }

    public int machinesLeft() {
        return limits.maxMachines() - machines;
    }

    public boolean hasMachineLeft() {
        return ban == null && machines < limits.maxMachines();
    }

    private boolean hasCoresFor(Offer offer) {
        return cores + offer.flavor().cores() <= limits.maxCores();
    }

    private boolean hasMoneyFor(Offer offer) {
        return hourlySpend + offer.flavor().priceOrZero() <= limits.maxHourlySpend() + ROUNDING;
    }

    /** Why an offer is not admitted. */
    public Reason obstacle(Offer offer) {
        if (ban != null) {
            return ban;
        }
        if (!hasMachineLeft()) {
            return new Why.AtCap(Words.count(limits.maxMachines(), "machine"));
        }
        return new Why.AtCap(
                hasCoresFor(offer)
                        ? Words.price(limits.maxHourlySpend()) + " an hour"
                        : Words.count(limits.maxCores(), "core"));
    }
}
