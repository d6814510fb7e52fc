package io.jenkins.plugins.flavorfit.plugin.record;

import hudson.model.Item;
import io.jenkins.plugins.flavorfit.FlavorfitCloud;
import io.jenkins.plugins.flavorfit.Sharing;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.fit.Demand;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Requirements;
import io.jenkins.plugins.flavorfit.plugin.builds.Ask;
import io.jenkins.plugins.flavorfit.plugin.label.BuildLabel;
import java.util.List;
import java.util.Objects;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What some work asks for, and with whom it may share. */
@Restricted(NoExternalUse.class)
public record Needs(Demand demand, long walltimeMillis, String scope) {
    public static Needs of(Job job) {
        return new Needs(job.demand(), job.walltimeMillis(), job.scope());
    }

    /** As the first of these clouds with its label would see it. Failing that, what the label states over the first one's defaults. */
    public static Needs of(Work work, List<FlavorfitCloud> clouds) {
        BuildLabel label = BuildLabel.parse(work.label());
        Item owner = work.owner();
        for (FlavorfitCloud cloud : clouds) {
            try {
                Ask ask = Ask.of(work.id(), work.name(), 0, owner, label, cloud);
                if (ask != null) {
                    return of(ask.job());
                }
            } catch (BadInputException e) {
                // Its job or folder states something unreadable, yet it ran. The label is all that is known.
                break;
            }
        }
        Requirements stated = label.requirements();
        return new Needs(
                stated.over(clouds.isEmpty() ? Demand.DEFAULT : clouds.get(0).demandByDefault()),
                Objects.requireNonNullElse(stated.walltimeMillis(), 0L),
                (clouds.isEmpty() ? Sharing.FOLDER : clouds.get(0).getSharing()).scopeOf(owner));
    }
}
