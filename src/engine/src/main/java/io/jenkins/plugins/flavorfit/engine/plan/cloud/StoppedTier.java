package io.jenkins.plugins.flavorfit.engine.plan.cloud;

import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.model.BuildRequest;
import io.jenkins.plugins.flavorfit.engine.model.Machine;
import io.jenkins.plugins.flavorfit.engine.model.Offer;
import io.jenkins.plugins.flavorfit.engine.model.Resources;
import io.jenkins.plugins.flavorfit.engine.plan.Decision;
import io.jenkins.plugins.flavorfit.engine.plan.LaunchLimiter;
import io.jenkins.plugins.flavorfit.engine.plan.Plan;
import io.jenkins.plugins.flavorfit.engine.plan.Snapshot;
import io.jenkins.plugins.flavorfit.engine.plan.Why;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.quantity.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Stops machines where a plan would delete them, and starts them where it would launch. A stopped machine is kept until its disk has cost
 * as much as a start saves, which is never more than twice as dear as knowing when the next build comes.
 */
public final class StoppedTier {
    /** Even a disk that costs nothing goes then, since its caches have gone stale. */
    private static final long LONGEST_MILLIS = 7 * Durations.DAY;

    /** A shorter stop is not worth its calls. */
    private static final long SHORTEST_MILLIS = 10 * Durations.MINUTE;

    /** What the workspaces and caches on a disk are assumed to save. */
    private static final long SAVED_BY_CACHES_MILLIS = 30 * Durations.SECOND;

    /** @param offer as it is when the machine runs */
    public record Stopped(Machine machine, Offer offer) {}

    private record Kept(Reason unneeded, long millis) implements Reason {
        @Override
        public String text() {
            return unneeded.text() + "; it is stopped, and its disk is kept for up to " + Durations.format(millis);
        }
    }

    private record Restarted(Reason launch) implements Reason {
        @Override
        public String text() {
            return "it was stopped, and serves in place of a new machine (" + launch.text() + ")";
        }
    }

    private final Snapshot snapshot;
    private final CostModel costs;
    private final LaunchLimiter limiter;

    /** The latest first. */
    private final List<Stopped> stopped;

    private StoppedTier(Snapshot snapshot, List<Stopped> stopped) {
        this.snapshot = snapshot;
        this.stopped = new ArrayList<>(stopped);
        this.stopped.sort(Comparator.comparingLong(one -> -one.machine().requestedAt()));
        costs = new CostModel(snapshot);
        limiter = new LaunchLimiter(snapshot);
    }

    /** @param oneGoes whether a stopped machine is being deleted already */
    public static Plan revise(Plan plan, Snapshot snapshot, List<Stopped> stopped, boolean oneGoes) {
        boolean unused = stopped.isEmpty()
                && snapshot.templates().stream()
                        .allMatch(template -> template.pool().maxStopped() == 0);
        return unused ? plan : new StoppedTier(snapshot, stopped).revise(plan, oneGoes);
    }

    private Plan revise(Plan plan, boolean oneGoes) {
        for (Decision decision : plan.decisions()) {
            if (decision instanceof Decision.Launch launch) {
                limiter.take(launch.offer());
            }
        }
        List<Decision> decisions = new ArrayList<>();
        for (Decision decision : plan.decisions()) {
            decisions.add(
                    decision instanceof Decision.Launch launch
                            ? startOr(launch)
                            : decision instanceof Decision.Release release ? stopOr(release) : decision);
        }
        // A shelved server keeps its part of the quota. Each deletion lets the launch be tried again.
        if (!oneGoes && !stopped.isEmpty() && decisions.stream().anyMatch(this::waitsForQuota)) {
            decisions.add(new Decision.Release(
                    stopped.remove(stopped.size() - 1).machine(),
                    new Reason.Stated("it is stopped, and may hold quota that a waiting build needs")));
        }
        long reviewAt = plan.reviewAt();
        Map<String, Integer> counts = new HashMap<>();
        for (Stopped one : stopped) {
            long endsAt = one.machine().requestedAt() + keptMillis(one.offer());
            int most = snapshot.poolOf(one.offer().template()).maxStopped();
            if (snapshot.now() >= endsAt) {
                decisions.add(new Decision.Release(
                        one.machine(),
                        new Reason.Stated("it has been stopped for "
                                + Durations.format(
                                        snapshot.now() - one.machine().requestedAt())
                                + ", and its disk is worth no more")));
            } else if (counts.merge(one.offer().template(), 1, Integer::sum) > most) {
                decisions.add(new Decision.Release(
                        one.machine(),
                        new Reason.Stated("its template may keep " + Words.count(most, "stopped machine"))));
            } else {
                reviewAt = Math.min(reviewAt, endsAt);
            }
        }
        return new Plan(decisions, reviewAt);
    }

    /** Not if another flavor could be launched, as after a refusal of spot machines, which are never stopped. */
    private boolean waitsForQuota(Decision decision) {
        return decision instanceof Decision.Wait wait
                && wait.machine() == null
                && snapshot.catalog()
                                .compatible(wait.build())
                                .cheapest(wait.build().needs())
                        == null
                && snapshot.catalog().setback(wait.build()) instanceof Why.Resting resting
                && resting.isForQuota();
    }

    private Decision stopOr(Decision.Release release) {
        Machine machine = release.machine();
        boolean pays = release.reason() instanceof Why.Unneeded
                && snapshot.poolOf(machine.offer().template()).maxStopped() > 0
                && machine.jobsServed() > 0
                && !machine.offer().flavor().spot()
                && keptMillis(machine.offer()) >= SHORTEST_MILLIS;
        return pays ? new Decision.Stop(machine, new Kept(release.reason(), keptMillis(machine.offer()))) : release;
    }

    private long keptMillis(Offer offer) {
        double perHour = offer.flavor().stopped().priceOrZero();
        return perHour == 0
                ? LONGEST_MILLIS
                : (long) Math.min((double) LONGEST_MILLIS, worthOfStart(offer, 1) / perHour * Durations.HOUR);
    }

    /** Against a launch, for so many builds. */
    private double worthOfStart(Offer offer, int builds) {
        double saved = costs.boot(offer) - snapshot.predictors().startMillis(offer.template()) + SAVED_BY_CACHES_MILLIS;
        return builds * costs.ofWaiting(saved) + offer.hourlyCost() * saved / Durations.HOUR;
    }

    private Decision startOr(Decision.Launch launch) {
        limiter.giveBack(launch.offer());
        Stopped best = null;
        double most = 0;
        for (Stopped one : stopped) {
            double gain = standsIn(one, launch) ? gain(one, launch) : 0;
            if (gain > most) {
                most = gain;
                best = one;
            }
        }
        limiter.take(best == null ? launch.offer() : best.offer());
        if (best == null) {
            return launch;
        }
        stopped.remove(best);
        return new Decision.Start(best.machine(), launch.builds(), new Restarted(launch.reason()));
    }

    /** Room that is launched for no build must be open to all, and as large as planned. */
    private boolean standsIn(Stopped one, Decision.Launch launch) {
        Machine machine = one.machine();
        Resources planned = launch.offer().sizedFor(launch.builds()).usable();
        Resources needed = launch.builds().isEmpty()
                ? new Resources(planned.cores(), planned.memoryBytes(), 0, planned.gpus())
                : launch.builds().stream()
                        .map(BuildRequest::needs)
                        .reduce(Resources.NONE, Resources::plus)
                        .least(planned);
        return one.offer().template().equals(launch.offer().template())
                && one.offer().flavor().arch() == launch.offer().flavor().arch()
                && machine.capacity().holds(needed)
                && (launch.builds().isEmpty()
                        ? "".equals(machine.scope())
                        : launch.builds().stream().allMatch(machine::suits))
                && costs.buildsLeft(one.offer(), machine.jobsServed())
                        >= Math.max(1, launch.builds().size())
                && limiter.admits(one.offer());
    }

    private double gain(Stopped one, Decision.Launch launch) {
        double life = launch.builds().stream()
                .mapToDouble(build -> costs.runtime(build).mean())
                .max()
                .orElse((double) Durations.HOUR);
        long known = launch.builds().stream()
                .filter(build -> one.machine().workspaces().contains(build.name()))
                .count();
        return worthOfStart(one.offer(), Math.max(1, launch.builds().size()))
                + costs.ofWaiting((double) known * SAVED_BY_CACHES_MILLIS)
                - (one.offer().hourlyCost() - launch.offer().hourlyCost()) * life / Durations.HOUR;
    }
}
