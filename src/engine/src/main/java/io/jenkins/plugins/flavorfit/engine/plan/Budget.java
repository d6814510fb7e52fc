package io.jenkins.plugins.flavorfit.engine.plan;

import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the administrator's caps and the cloud's quota leave for launches in one planning round. */
public final class Budget {
    private final Limits caps;
    private final Limits quota;
    private final @Nullable Reason ban;
    private int machines;
    private long cores;
    private long memoryBytes;
    private double hourlySpend;

    public Budget(Snapshot snapshot) {
        caps = snapshot.limits();
        quota = snapshot.quota();
        ban = snapshot.launchBan();
        if (!caps.equals(Limits.NONE) || !quota.equals(Limits.NONE)) {
            snapshot.machines().forEach(machine -> take(machine.offer()));
        }
    }

    public void take(Offer offer) {
        change(offer.flavor(), 1);
    }

    public void giveBack(Offer offer) {
        change(offer.flavor(), -1);
    }

    private void change(Flavor flavor, int count) {
        machines += count;
        cores += (long) count * flavor.cores();
        memoryBytes += count * flavor.memory().bytes();
        hourlySpend += count * flavor.priceOrZero();
    }

    public boolean admits(Offer offer) {
        return ban == null && admits(caps, offer.flavor()) && admits(quota, offer.flavor());
    }

    private boolean admits(Limits limits, Flavor flavor) {
        return limits.admits(
                machines + 1,
                cores + flavor.cores(),
                hourlySpend + flavor.priceOrZero(),
                memoryBytes + flavor.memory().bytes());
    }

    public int machinesLeft() {
        return Math.min(caps.maxMachines(), quota.maxMachines()) - machines;
    }

    public boolean hasMachineLeft() {
        return ban == null && machinesLeft() > 0;
    }

    /** Why an offer is not admitted. */
    public Reason obstacle(Offer offer) {
        if (ban != null) {
            return ban;
        }
        String cap = exceeded(caps, offer.flavor());
        String left = exceeded(quota, offer.flavor());
        if (cap != null || left != null) {
            return cap != null ? new Why.AtCap(cap) : new Why.AtQuota(Objects.requireNonNull(left));
        }
        return new Reason.Stated("what the limits leave is kept for a job that came before it");
    }

    private @Nullable String exceeded(Limits limits, Flavor flavor) {
        return limits.exceededBy(
                machines + 1,
                cores + flavor.cores(),
                hourlySpend + flavor.priceOrZero(),
                memoryBytes + flavor.memory().bytes());
    }
}
