package io.jenkins.plugins.flavorfit.engine.plan;

import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.fit.Catalog;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Template;
import io.jenkins.plugins.flavorfit.engine.fit.Upkeep;
import io.jenkins.plugins.flavorfit.engine.learn.Experience;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a planner may know.
 *
 * @param waiting in the queue's order
 * @param machines oldest first, with those that are being released, as they still count against limits
 * @param quota what the cloud allows us in all, given what others in the account use
 * @param launchBan why nothing may be launched now, or null
 */
public record Snapshot(
        long now,
        List<Waiting> waiting,
        List<Machine> machines,
        Catalog catalog,
        List<Template> templates,
        Limits limits,
        Limits quota,
        Billing billing,
        Preferences preferences,
        Experience experience,
        @Nullable Reason launchBan) {

    /** With no quota, and templates that need no upkeep. */
    public Snapshot(
            long now,
            List<Waiting> waiting,
            List<Machine> machines,
            Catalog catalog,
            Limits limits,
            Billing billing,
            Preferences preferences,
            Experience experience,
            @Nullable Reason launchBan) {
        this(
                now,
                waiting,
                machines,
                catalog,
                List.of(),
                limits,
                Limits.NONE,
                billing,
                preferences,
                experience,
                launchBan);
    }

    /** The same, with more jobs at the end of the queue. */
    public Snapshot plus(List<Job> jobs) {
        List<Waiting> longer = new ArrayList<>(waiting);
        jobs.forEach(job -> longer.add(Waiting.newly(job)));
        return new Snapshot(
                now, longer, machines, catalog, templates, limits, quota, billing, preferences, experience, launchBan);
    }

    public Upkeep upkeepOf(String templateName) {
        for (Template template : templates) {
            if (template.name().equals(templateName)) {
                return template.upkeep();
            }
        }
        return Upkeep.NONE;
    }
}
