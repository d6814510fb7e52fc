package io.jenkins.plugins.flavorfit.replay.peers;

import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import io.jenkins.plugins.flavorfit.engine.plan.Room;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Jenkins' EC2 and OpenStack plugins at their best: a template for every flavor, each job labelled for the cheapest that
 * holds it, one executor on each agent, and no delay before provisioning.
 */
public final class TemplatesPeer extends Peer {
    public static final long DEFAULT_IDLE_MILLIS = 30 * Durations.MINUTE;

    private static final int EXECUTORS = 1;

    /** What a job asks for and an agent offers. */
    private record Label(String template, String flavor) {
        static Label of(Offer offer) {
            return new Label(offer.template(), offer.flavor().name());
        }
    }

    public TemplatesPeer(long idleMillis) {
        super(idleMillis);
    }

    @Override
    void serve(PeerRound round) {
        Map<Label, List<Room>> agents = withFreeExecutor(round);
        for (PeerRound.Pending pending : round.queue) {
            Offer wanted = pending.alone();
            List<Room> labelled = wanted == null ? null : agents.get(Label.of(wanted));
            Room agent = labelled == null ? null : PeerRound.firstFit(labelled, pending.job());
            if (labelled == null || agent == null) {
                round.launchAlone(pending);
            } else {
                round.book(pending, agent);
                if (agent.jobs() == EXECUTORS) {
                    labelled.remove(agent);
                }
            }
        }
    }

    /** The agent that worked last comes first, so that the others time out; those that boot come last. */
    private static Map<Label, List<Room>> withFreeExecutor(PeerRound round) {
        Stream<Room> ready = round.ready.stream()
                .filter(agent -> agent.jobs() < EXECUTORS)
                .sorted(Comparator.comparingLong(agent -> -agent.machine().idleSince()));
        return Stream.concat(ready, round.booting.stream().filter(agent -> agent.jobs() < EXECUTORS))
                .collect(Collectors.groupingBy(agent -> Label.of(agent.machine().offer())));
    }
}
