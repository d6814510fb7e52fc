package io.jenkins.plugins.flavorfit.cli;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.plan.Planner;
import io.jenkins.plugins.flavorfit.engine.policy.FitPlanner;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.replay.peers.Gc3piePeer;
import io.jenkins.plugins.flavorfit.replay.peers.KarpenterPeer;
import io.jenkins.plugins.flavorfit.replay.peers.Peer;
import io.jenkins.plugins.flavorfit.replay.peers.TemplatesPeer;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which policy a replay runs. */
final class PolicyOptions {
    @Option(
            names = "--policy",
            paramLabel = "NAME",
            description = "How to decide: fit, templates, karpenter or gc3pie. Default: fit.")
    private String policy = "fit";

    @Option(
            names = "--idle",
            paramLabel = "TIME",
            description =
                    "How long a policy other than fit keeps an idle machine. Default: 30m for templates, 15s for karpenter, 0s for gc3pie.")
    private @Nullable Duration idle;

    Planner planner() {
        return switch (name()) {
            case "fit" -> fit();
            case "templates" -> new TemplatesPeer(idleOr(TemplatesPeer.DEFAULT_IDLE_MILLIS));
            case "karpenter" -> new KarpenterPeer(idleOr(KarpenterPeer.DEFAULT_IDLE_MILLIS));
            case "gc3pie" -> new Gc3piePeer(idleOr(Gc3piePeer.DEFAULT_IDLE_MILLIS));
            default ->
                throw new BadInputException(
                        "there is no policy '" + policy + "'; choose from: fit, templates, karpenter, gc3pie");
        };
    }

    String describe() {
        return planner() instanceof Peer peer
                ? name() + ", releasing a machine once it is idle for " + Durations.format(peer.idleMillis())
                : name();
    }

    private String name() {
        return policy.toLowerCase(Locale.ROOT);
    }

    private Planner fit() {
        if (idle != null) {
            throw new BadInputException(
                    "--idle is for the other policies; fit chooses its own idle times, up to --max-idle");
        }
        return new FitPlanner();
    }

    private long idleOr(long defaultMillis) {
        return idle == null ? defaultMillis : idle.toMillis();
    }
}
