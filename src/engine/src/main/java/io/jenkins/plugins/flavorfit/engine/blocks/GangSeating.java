package io.jenkins.plugins.flavorfit.engine.blocks;

import io.jenkins.plugins.flavorfit.engine.Reason;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds mates their nodes all at once, or none. */
final class GangSeating {
    private final List<Lane> nodes;
    private final Order order;
    private final Verdicts verdicts;
    private final Set<String> seated = new HashSet<>();
    private final Map<String, Gang> unseated = new HashMap<>();

    GangSeating(List<Lane> nodes, Order order, Verdicts verdicts) {
        this.nodes = nodes;
        this.order = order;
        this.verdicts = verdicts;
    }

    /** Call it before other jobs are seated, or they would take a block's nodes one by one as the agents come up. */
    void seat(Gang gang) {
        Map<Need, Lane> seats = gang.seatsOn(nodes);
        if (seats.isEmpty()) {
            gang.needs().forEach(need -> unseated.put(need.job().id(), gang));
            return;
        }
        Lane last = Collections.max(seats.values(), Comparator.comparingDouble(lane -> lane.opensAt));
        seats.forEach((need, lane) -> {
            if (last.isReady()) {
                verdicts.place(need, lane);
            } else {
                verdicts.waitFor(need, last, last.opensAt);
            }
            lane.book(need, lane.opensAt);
            seated.add(need.job().id());
        });
    }

    boolean hasSeated(Need need) {
        return seated.contains(need.job().id());
    }

    boolean needsBlock(Need need) {
        return unseated.containsKey(need.job().id());
    }

    /** Call it at each member's place in the queue. One of them asks for all. */
    void requestBlock(Need member) {
        Gang gang = Objects.requireNonNull(unseated.get(member.job().id()));
        if (!gang.needs().get(0).equals(member)
                || gang.needs().stream().anyMatch(need -> verdicts.refuseIfHopeless(need, nodes))) {
            return;
        }
        List<Lane> block = gang.newBlock();
        Reason obstacle = order.obstacleToBlock(block.get(0).offer, block.size());
        if (obstacle == null) {
            gang.seatsOn(block).forEach((need, lane) -> lane.book(need, lane.opensAt));
            order.addBlock(block);
            nodes.addAll(block);
        } else {
            order.keepCapsFor(block.get(0).offer, block.size());
            gang.needs().forEach(need -> verdicts.holdUp(need, obstacle, null, Lane.NO_START));
        }
    }
}
