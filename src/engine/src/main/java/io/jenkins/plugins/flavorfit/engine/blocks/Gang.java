package io.jenkins.plugins.flavorfit.engine.blocks;

import io.jenkins.plugins.flavorfit.engine.cloud.Block;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Mates that one block can hold side by side. In blocks of their own, each would wait its own time in the queue.
 *
 * @param needs largest first
 * @param newBlock the cheapest that holds them
 */
record Gang(List<Need> needs, List<Lane> newBlock) {
    /** Mates that no one block could hold are left out, and planned for one by one. */
    static List<Gang> among(List<Need> admitted, List<List<Job>> mates, Lanes lanes) {
        List<Gang> gangs = new ArrayList<>();
        for (List<Job> jobs : mates) {
            List<Need> needs = admitted.stream()
                    .filter(need -> jobs.contains(need.job()))
                    .sorted(Comparator.comparing(
                                    (Need need) -> -need.job().needs().cores())
                            .thenComparing(need -> -need.job().needs().memoryBytes()))
                    .toList();
            if (needs.size() > 1) {
                needs.get(0).offers().stream()
                        .filter(offer ->
                                needs.stream().allMatch(need -> need.offers().contains(offer)))
                        .map(offer -> narrowest(needs, offer, lanes))
                        .filter(block -> !block.isEmpty())
                        .min(Comparator.comparingDouble(
                                block -> block.size() * block.get(0).offer.hourlyCost()))
                        .ifPresent(block -> gangs.add(new Gang(needs, block)));
            }
        }
        return gangs;
    }

    private static List<Lane> narrowest(List<Need> needs, Offer offer, Lanes lanes) {
        List<Lane> block = new ArrayList<>();
        for (int widest = lanes.widest(offer); block.size() < widest; ) {
            block.addAll(lanes.oneStep(offer));
            if (!firstFit(needs, block).isEmpty()) {
                return block;
            }
        }
        return List.of();
    }

    /** On nodes that are up, or else at the opening of one block. Empty if there is no such room. */
    Map<Need, Lane> seatsOn(List<Lane> nodes) {
        Map<String, List<Lane>> blocks = new LinkedHashMap<>();
        blocks.put("up", nodes.stream().filter(Lane::isReady).toList());
        for (Lane node : nodes) {
            String block = node.machine == null ? "new" : "of " + Block.idOf(node.machine.id());
            blocks.computeIfAbsent(block, id -> new ArrayList<>()).add(node);
        }
        return blocks.values().stream()
                .map(block -> firstFit(needs, block))
                .filter(seats -> !seats.isEmpty())
                .findFirst()
                .orElse(Map.of());
    }

    private static Map<Need, Lane> firstFit(List<Need> needs, List<Lane> nodes) {
        Map<Need, Lane> seats = new LinkedHashMap<>();
        for (Need need : needs) {
            Lane seat = nodes.stream()
                    .filter(node -> node.opensWith(
                            Stream.concat(needs.stream().filter(mate -> node.equals(seats.get(mate))), Stream.of(need))
                                    .toList()))
                    .findFirst()
                    .orElse(null);
            if (seat == null) {
                return Map.of();
            }
            seats.put(need, seat);
        }
        return seats;
    }
}
