package io.jenkins.plugins.flavorfit.plugin.builds;

import hudson.model.Item;
import io.jenkins.plugins.flavorfit.AgentTemplate;
import io.jenkins.plugins.flavorfit.FlavorfitCloud;
import io.jenkins.plugins.flavorfit.engine.fit.Arch;
import io.jenkins.plugins.flavorfit.engine.fit.Demand;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Requirement;
import io.jenkins.plugins.flavorfit.engine.fit.Requirements;
import io.jenkins.plugins.flavorfit.engine.fit.Resources;
import io.jenkins.plugins.flavorfit.engine.quantity.Words;
import io.jenkins.plugins.flavorfit.plugin.label.BuildLabel;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a build asks of one cloud.
 *
 * @param account the demand for the build's log, with where each figure came from
 */
@Restricted(NoExternalUse.class)
public record Ask(Job job, String account) {
    /** Null if none of the cloud's templates has the labels. */
    public static @Nullable Ask of(
            String id, String name, long since, @Nullable Item owner, BuildLabel label, FlavorfitCloud cloud) {
        List<String> templates =
                cloud.templatesFor(label).stream().map(AgentTemplate::getName).toList();
        if (templates.isEmpty()) {
            return null;
        }
        Requirements stated = label.requirements();
        Demand demand = stated.over(cloud.demandByDefault());
        long walltime = Objects.requireNonNullElse(stated.walltimeMillis(), 0L);
        Job job = new Job(id, name, since, demand, walltime, cloud.getSharing().scopeOf(owner), templates);
        return new Ask(job, account(demand, stated, cloud));
    }

    private static String account(Demand demand, Requirements stated, FlavorfitCloud cloud) {
        Resources needs = demand.needs();
        Map<Requirement, String> figures = new EnumMap<>(Requirement.class);
        figures.put(Requirement.CORES, Words.count(needs.cores(), "core"));
        figures.put(Requirement.MEMORY, needs.memory() + " of memory");
        if (needs.diskBytes() > 0) {
            figures.put(Requirement.DISK, needs.disk() + " of disk");
        }
        if (needs.gpus() > 0) {
            figures.put(Requirement.GPUS, Words.count(needs.gpus(), "GPU"));
        }
        if (demand.arch() != Arch.X86_64) {
            figures.put(Requirement.ARCH, demand.arch().toString());
        }
        if (demand.exclusive()) {
            figures.put(Requirement.EXCLUSIVE, "a machine to itself");
        }
        StringJoiner account = new StringJoiner(", ");
        figures.forEach((requirement, figure) -> account.add(figure
                + (stated.states(requirement) ? " (from the label)" : " (the default of cloud " + cloud.name + ")")));
        return account.toString();
    }
}
