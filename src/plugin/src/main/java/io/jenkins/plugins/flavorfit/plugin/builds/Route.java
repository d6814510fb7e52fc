package io.jenkins.plugins.flavorfit.plugin.builds;

import hudson.model.Queue;
import io.jenkins.plugins.flavorfit.FlavorfitCloud;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.mates.GroupTerms;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.plugin.label.BuildLabel;
import io.jenkins.plugins.flavorfit.plugin.label.LabelSwap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Chooses the one cloud that plans for a build: the first that suits it, then the next when that one cannot help. */
@Restricted(NoExternalUse.class)
public final class Route {
    /** Once every cloud has been tried, the build stays this long with each. */
    private static final long STAY_MILLIS = 5 * Durations.SECOND;

    /** A cloud, and what the build asks of it. */
    public record Stop(FlavorfitCloud cloud, Ask ask) {}

    private final Claim claim;
    private final List<Stop> stops = new ArrayList<>();
    private final Set<String> refusals = new LinkedHashSet<>();
    private List<FlavorfitCloud> plannedFor = List.of();
    private @Nullable Stop current;
    private @Nullable GroupTerms group;
    private boolean ours;
    private int moves;
    private long movedAt;

    Route(Claim claim) {
        this.claim = claim;
    }

    /** Null if no cloud can take it. */
    public synchronized @Nullable Stop current(List<FlavorfitCloud> clouds) {
        if (!clouds.equals(plannedFor)) {
            replan(clouds);
        }
        return current;
    }

    private void replan(List<FlavorfitCloud> clouds) {
        plannedFor = clouds;
        stops.clear();
        refusals.clear();
        Queue.Item item = claim.item();
        LabelSwap swap = item.getAction(LabelSwap.class);
        BuildLabel label = swap == null ? BuildLabel.of(item.getAssignedLabel()) : swap.written();
        group = label.group();
        ours = swap != null || label.isOurs();
        if (ours && swap == null) {
            LabelSwap.addLate(item.getId(), label);
        }
        for (FlavorfitCloud cloud : clouds) {
            if (!cloud.templatesFor(label).isEmpty()) {
                consider(cloud, label);
            }
        }
        if (stops.isEmpty() && refusals.isEmpty()) {
            refusals.add(whyNoTemplate(label, clouds));
        }
        String before = current == null ? null : current.cloud().name;
        current = stops.stream()
                .filter(stop -> stop.cloud().name.equals(before))
                .findFirst()
                .orElse(stops.isEmpty() ? null : stops.get(0));
    }

    private void consider(FlavorfitCloud cloud, BuildLabel label) {
        Queue.Item item = claim.item();
        String objection = cloud.objectionTo(item);
        Ask ask;
        try {
            ask = Ask.of(
                    claim.jobId(),
                    Builds.workName(item.task),
                    item.getInQueueSince(),
                    Builds.jobOf(item.task),
                    label,
                    cloud);
        } catch (BadInputException e) {
            // Such as a size that was deleted. Waiting would not help, whatever the label.
            ours = true;
            refusals.add(e.getMessage());
            return;
        }
        if (objection != null) {
            refusals.add("cloud " + cloud.name + ": " + objection);
        } else if (ask != null) {
            stops.add(new Stop(cloud, ask));
        }
    }

    /** For a label that no template of these clouds matches. */
    public static String whyNoTemplate(BuildLabel label, List<FlavorfitCloud> clouds) {
        if (label.error() != null) {
            return "the label '" + label.text() + "' cannot be used: " + label.error();
        }
        String offered = clouds.stream()
                .flatMap(cloud -> cloud.getTemplates().stream())
                .map(template -> template.getName() + " has '" + template.getLabels() + "'")
                .collect(Collectors.joining(", "));
        return "no template has the labels '" + label.plain() + "'"
                + (offered.isEmpty() ? ", as there is none" : "; " + offered);
    }

    /** The current cloud is full or failing. Returns whether the build went to another. */
    public synchronized boolean moveOn(long now) {
        if (stops.size() < 2 || (moves >= stops.size() - 1 && now - movedAt < STAY_MILLIS)) {
            return false;
        }
        current = stops.get((stops.indexOf(current) + 1) % stops.size());
        moves++;
        movedAt = now;
        return true;
    }

    /** The group that its label names. */
    public synchronized @Nullable GroupTerms group() {
        return group;
    }

    /** Its stops, the current one first. */
    public synchronized List<Stop> fromCurrent() {
        List<Stop> rotated = new ArrayList<>(stops);
        Collections.rotate(rotated, -Math.max(0, stops.indexOf(current)));
        return rotated;
    }

    /** Returns false if it has left the first stop meanwhile, or the second is no more. */
    public synchronized boolean move(Stop from, Stop to) {
        boolean possible = from.equals(current) && stops.contains(to);
        current = possible ? to : current;
        return possible;
    }

    /** The cloud can never run it. */
    public synchronized void refusedBy(String cloudName, String why) {
        Stop refused = current;
        Ask smaller = refused == null ? null : refused.ask().ifTooLarge();
        if (refused != null && smaller != null && refused.cloud().name.equals(cloudName)) {
            current = new Stop(refused.cloud(), smaller);
            stops.set(stops.indexOf(refused), current);
            return;
        }
        refusals.add("in cloud " + cloudName + " it " + why);
        stops.removeIf(stop -> stop.cloud().name.equals(cloudName));
        current = stops.isEmpty() ? null : stops.get(0);
    }

    /** Why it can never run, if it has requirements and no cloud is left. Other builds may still find another agent. */
    public synchronized @Nullable String deadEnd() {
        return ours && current == null ? String.join("; ", refusals) : null;
    }
}
