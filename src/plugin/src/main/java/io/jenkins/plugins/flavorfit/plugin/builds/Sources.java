package io.jenkins.plugins.flavorfit.plugin.builds;

import hudson.model.AbstractProject;
import hudson.model.Item;
import io.jenkins.plugins.flavorfit.FolderRequirements;
import io.jenkins.plugins.flavorfit.JobRequirements;
import io.jenkins.plugins.flavorfit.engine.fit.Requirement;
import io.jenkins.plugins.flavorfit.engine.fit.Requirements;
import io.jenkins.plugins.flavorfit.plugin.label.BuildLabel;
import io.jenkins.plugins.flavorfit.plugin.label.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;

/** All that has been stated about a build's needs, in ranks from the most particular to the most general. */
final class Sources {
    private final List<List<Statement>> ranks = new ArrayList<>();

    Sources(BuildLabel label, List<String> sizes, @Nullable Item owner) {
        ranks.add(List.of(Statement.of("the label", label.terms())));
        ranks.add(Statement.ofSizes(sizes, ""));
        JobRequirements section = owner instanceof AbstractProject<?, ?> project ? JobRequirements.of(project) : null;
        if (section != null) {
            ranks.addAll(Statement.withSizes("the job", section.getDemand()));
        }
        if (Jenkins.get().getPlugin("cloudbees-folder") != null) {
            for (Item item = owner; item != null; item = item.getParent() instanceof Item parent ? parent : null) {
                ranks.addAll(Statement.withSizes("folder " + item.getFullName(), FolderRequirements.demandOf(item)));
            }
        }
    }

    /** Who gives this figure, if anyone. Of several sizes, the largest does. */
    Optional<Statement> of(Requirement requirement) {
        return ranks.stream()
                .flatMap(rank -> largest(rank, requirement).stream())
                .findFirst();
    }

    private static Optional<Statement> largest(List<Statement> rank, Requirement requirement) {
        return rank.stream()
                .filter(statement -> statement.figures().states(requirement))
                .max(Comparator.comparingLong(statement -> statement.figures().amountOf(requirement)));
    }

    /** Whether {@code auto} outranks every figure. */
    boolean isAuto(Requirement requirement) {
        for (List<Statement> rank : ranks) {
            if (largest(rank, requirement).isPresent()) {
                return false;
            }
            if (rank.stream().anyMatch(statement -> statement.auto().contains(requirement))) {
                return true;
            }
        }
        return false;
    }

    Requirements figures() {
        return Requirements.gather(
                requirement -> of(requirement).map(Statement::figures).orElse(Requirements.NONE));
    }
}
