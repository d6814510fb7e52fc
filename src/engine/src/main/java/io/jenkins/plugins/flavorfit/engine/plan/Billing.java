package io.jenkins.plugins.flavorfit.engine.plan;

import io.jenkins.plugins.flavorfit.engine.quantity.Durations;

/** How a cloud turns a machine's life into billed time: at least a minimum, and in whole steps. */
public record Billing(long minimumMillis, long stepMillis) {
    public static final Billing DEFAULT = perSecond(Durations.MINUTE);

    public static Billing perSecond(long minimumMillis) {
        return new Billing(minimumMillis, 1);
    }

    public long billedMillis(long lifeMillis) {
        return Math.max(minimumMillis, (lifeMillis + stepMillis - 1) / stepMillis * stepMillis);
    }

    public double cost(double pricePerHour, long lifeMillis) {
        return pricePerHour * billedMillis(lifeMillis) / Durations.HOUR;
    }
}
