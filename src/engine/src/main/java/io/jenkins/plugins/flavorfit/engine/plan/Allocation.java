package io.jenkins.plugins.flavorfit.engine.plan;

import io.jenkins.plugins.flavorfit.engine.cloud.Block;
import io.jenkins.plugins.flavorfit.engine.cloud.Instance;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;

/**
 * A machine's place in a batch queue.
 *
 * @param startsAt while it is pending, the queue's estimate or {@link Durations#NEVER}
 * @param endsAt {@link Durations#NEVER} while it is pending
 */
public record Allocation(Block block, long startsAt, long endsAt) {
    /** A queue tells its times to the second, and its answer takes time too. */
    private static final long JITTER_MILLIS = 5 * Durations.SECOND;

    public static Allocation pending(Block block) {
        return new Allocation(block, Durations.NEVER, Durations.NEVER);
    }

    public boolean hasStarted() {
        return endsAt != Durations.NEVER;
    }

    /** As the queue now reports it. An administrator may have moved its end. */
    public Allocation after(Instance report, long now) {
        if (report.status() != Instance.Status.RUNNING) {
            boolean same = hasStarted() || Math.abs(report.startsAt() - startsAt) <= JITTER_MILLIS;
            return same ? this : new Allocation(block, report.startsAt(), Durations.NEVER);
        }
        long start = hasStarted() ? startsAt : Math.min(now, report.startsAt());
        long end = report.endsAt() == Durations.NEVER ? start + block.walltimeMillis() : report.endsAt();
        return Math.abs(end - endsAt) <= JITTER_MILLIS ? this : new Allocation(block, start, end);
    }
}
