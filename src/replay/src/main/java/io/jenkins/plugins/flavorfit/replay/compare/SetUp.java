package io.jenkins.plugins.flavorfit.replay.compare;

import io.jenkins.plugins.flavorfit.engine.control.Settings;
import io.jenkins.plugins.flavorfit.engine.fit.FlavorClass;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.NameFilter;
import io.jenkins.plugins.flavorfit.engine.fit.Template;
import io.jenkins.plugins.flavorfit.engine.fit.Upkeep;
import io.jenkins.plugins.flavorfit.engine.plan.Limits;
import io.jenkins.plugins.flavorfit.engine.plan.Planner;
import io.jenkins.plugins.flavorfit.engine.policy.FitPlanner;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.quantity.Words;
import io.jenkins.plugins.flavorfit.replay.peers.TemplatesPeer;
import java.util.EnumSet;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One way of running a workload. Replay it once, since a planner may remember what it saw.
 *
 * @param seenAs each job as this set-up treats it; the id and the submit time must stay
 * @param description what sets it apart, for people
 */
public record SetUp(String name, String description, Planner planner, Settings settings, UnaryOperator<Job> seenAs) {
    public static SetUp flavorfit(Settings settings) {
        return new SetUp(
                "flavorfit",
                "machines chosen and packed for the jobs' demands",
                new FitPlanner(),
                settings,
                UnaryOperator.identity());
    }

    /**
     * Agents of fixed sizes, as Jenkins' other cloud plugins launch them. They know no scopes, and have no cap here.
     *
     * @param cloud gives the templates, overheads and billing
     * @param flavors those in use, of whichever class; {@link NameFilter#ANY} for all that the templates allow
     */
    public static SetUp today(Settings cloud, NameFilter flavors, int executors, long idleMillis) {
        boolean named = !flavors.equals(NameFilter.ANY);
        List<Template> templates = cloud.templates().stream()
                .map(template -> named
                        ? new Template(
                                template.name(),
                                template.image(),
                                EnumSet.allOf(FlavorClass.class),
                                flavors,
                                Upkeep.NONE)
                        : template.with(Upkeep.NONE))
                .toList();
        return new SetUp(
                "Today",
                "agents of " + (named ? String.join(", ", flavors.include()) : "the cheapest flavor for each job")
                        + " with "
                        + Words.count(executors, "executor") + ", released once idle for "
                        + Durations.format(idleMillis)
                        + "; no cap, no scopes, and never more jobs on an agent than their demands fit",
                new TemplatesPeer(idleMillis, executors),
                new Settings(
                        templates,
                        cloud.overheads(),
                        Limits.NONE,
                        cloud.billing(),
                        cloud.preferences(),
                        cloud.timing()),
                job -> new Job(
                        job.id(),
                        job.name(),
                        job.submittedAt(),
                        job.demand(),
                        job.walltimeMillis(),
                        "",
                        job.templates()));
    }
}
