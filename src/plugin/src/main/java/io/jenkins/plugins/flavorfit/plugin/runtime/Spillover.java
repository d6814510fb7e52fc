package io.jenkins.plugins.flavorfit.plugin.runtime;

import hudson.model.Computer;
import io.jenkins.plugins.flavorfit.FlavorfitCloud;
import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.blocks.Overflow;
import io.jenkins.plugins.flavorfit.engine.control.Controller;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.plugin.builds.Builds;
import io.jenkins.plugins.flavorfit.plugin.builds.Claim;
import io.jenkins.plugins.flavorfit.plugin.builds.Route;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Offers the builds that wait in a batch queue to the other clouds that they could run in. */
final class Spillover {
    private static final long EVERY_MILLIS = 3 * Durations.SECOND;

    /** A build, as another cloud would see it. */
    private record Offered(Overflow.Stranded stranded, Claim claim, Route.Stop from, Route.Stop to) {}

    private long offeredAt;
    private int turn;

    /** @param claims by job id */
    void offer(Controller cluster, Function<String, @Nullable Claim> claims, long now) {
        if (now - offeredAt < EVERY_MILLIS
                || cluster.machines().stream().allMatch(machine -> machine.allocation() == null)) {
            return;
        }
        offeredAt = now;
        turn++;
        Map<FlavorfitCloud, List<Offered>> byCloud = new LinkedHashMap<>();
        for (Overflow.Stranded stranded : Overflow.stranded(cluster.snapshot())) {
            Claim claim = claims.apply(stranded.job().id());
            List<Route.Stop> stops = claim == null ? List.of() : claim.route().fromCurrent();
            if (claim != null && stops.size() > 1) {
                Route.Stop to = stops.get(1 + Math.floorMod(turn, stops.size() - 1));
                byCloud.computeIfAbsent(to.cloud(), cloud -> new ArrayList<>())
                        .add(new Offered(stranded, claim, stops.get(0), to));
            }
        }
        byCloud.forEach(Spillover::ask);
    }

    /** From another thread, since asking can block and two controllers must not wait for each other. */
    @SuppressWarnings("FutureReturnValueIgnored") // With no answer the builds stay, and are offered again.
    private static void ask(FlavorfitCloud cloud, List<Offered> builds) {
        CloudRuntime runtime = Runtimes.get().of(cloud);
        if (runtime != null) {
            Computer.threadPoolForRemoting.execute(() -> runtime.ask(controller -> Overflow.leaving(
                            builds.stream().map(Offered::stranded).toList(),
                            controller.snapshot(),
                            controller.dryRun(builds.stream()
                                    .map(build -> build.to().ask().job())
                                    .toList())))
                    .thenAcceptAsync(leaving -> move(builds, leaving), Computer.threadPoolForRemoting));
        }
    }

    private static void move(List<Offered> builds, Map<String, Reason> leaving) {
        for (Offered build : builds) {
            Claim claim = build.claim();
            Reason reason = leaving.get(claim.jobId());
            if (reason != null && claim.reservation() == null && claim.route().move(build.from(), build.to())) {
                String line = "Moves to cloud " + build.to().cloud().name + ": " + reason.text();
                if (claim.isNews(line)) {
                    Builds.tell(claim.item().task, line);
                }
            }
        }
        if (!leaving.isEmpty()) {
            Runtimes.get().wakeAll();
        }
    }
}
