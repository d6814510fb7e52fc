package io.jenkins.plugins.flavorfit.plugin.whatif;

import io.jenkins.plugins.flavorfit.AgentTemplate;
import io.jenkins.plugins.flavorfit.FlavorfitCloud;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.control.Controller;
import io.jenkins.plugins.flavorfit.engine.control.Settings;
import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.NameFilter;
import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.quantity.Words;
import io.jenkins.plugins.flavorfit.plugin.label.BuildLabel;
import io.jenkins.plugins.flavorfit.plugin.runtime.CloudRuntime;
import io.jenkins.plugins.flavorfit.plugin.runtime.Runtimes;
import io.jenkins.plugins.flavorfit.replay.compare.Comparison;
import io.jenkins.plugins.flavorfit.replay.compare.SetUp;
import io.jenkins.plugins.flavorfit.replay.input.Trace;
import io.jenkins.plugins.flavorfit.replay.input.TraceJob;
import io.jenkins.plugins.flavorfit.replay.report.Wording;
import io.jenkins.plugins.flavorfit.replay.simulation.Progress;
import io.jenkins.plugins.flavorfit.replay.simulation.Supply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Replays a workload against one cloud's catalog and settings, and against today's way of working. */
final class Study {
    private static final long PATIENCE_MILLIS = Durations.MINUTE;
    private static final long POLL_MILLIS = 100;
    private static final int MAX_LABELS = 10_000;
    private static final int MAX_LABEL_LENGTH = 1000;

    private Study() {}

    static Comparison run(FlavorfitCloud cloud, Workload workload, Question question, Progress progress)
            throws IOException, InterruptedException {
        Trace trace = onTemplates(workload.read(cloud), cloud, question.anyLabel());
        Map<String, List<Flavor>> flavors = flavors(cloud);
        for (String pattern : question.flavors().include()) {
            NameFilter named = NameFilter.parse(pattern, null);
            if (flavors.values().stream().flatMap(List::stream).noneMatch(flavor -> named.admits(flavor.name()))) {
                throw new BadInputException("flavors: cloud " + cloud.name + " has no flavor '" + pattern + "'");
            }
        }
        Settings settings = cloud.liveSettings();
        return Comparison.replay(
                trace,
                new Supply(template -> flavors.getOrDefault(template, List.of()), question.bootMillis()),
                List.of(
                        SetUp.flavorfit(settings),
                        SetUp.today(settings, question.flavors(), question.executors(), question.idleMillis())),
                describe(cloud, trace, flavors, question),
                progress);
    }

    /** Gives each job the templates that have its label. A job without a label may use any. */
    private static Trace onTemplates(Trace trace, FlavorfitCloud cloud, boolean anyLabel) {
        List<String> all = names(cloud.getTemplates());
        Map<String, List<String>> byLabel = new HashMap<>(Map.of("", all));
        Map<String, Long> skipped = new TreeMap<>(trace.skipped());
        Map<String, Long> assumed = new TreeMap<>(trace.assumed());
        List<TraceJob> jobs = new ArrayList<>();
        for (TraceJob traced : trace.jobs()) {
            if (byLabel.size() > MAX_LABELS || traced.label().length() > MAX_LABEL_LENGTH) {
                throw new BadInputException(trace.source() + ": a trace can have at most " + MAX_LABELS
                        + " different labels, of at most " + MAX_LABEL_LENGTH + " characters");
            }
            List<String> templates = byLabel.computeIfAbsent(
                    traced.label(), label -> names(cloud.templatesFor(BuildLabel.parse(label))));
            if (templates.isEmpty() && !anyLabel) {
                skipped.merge("no template has its label", 1L, Long::sum);
                continue;
            }
            if (templates.isEmpty()) {
                assumed.merge("no template has its label, so any may run it", 1L, Long::sum);
            }
            Job job = traced.job();
            jobs.add(traced.with(new Job(
                    job.id(),
                    job.name(),
                    job.submittedAt(),
                    job.demand(),
                    job.walltimeMillis(),
                    job.scope(),
                    templates.isEmpty() ? all : templates)));
        }
        if (jobs.isEmpty()) {
            throw new BadInputException("no template of cloud " + cloud.name + " has the label of any build in "
                    + trace.source() + "; add their labels to a template, or replay with anyLabel");
        }
        long first = jobs.get(0).job().submittedAt();
        jobs.replaceAll(job -> job.submittedAt(job.job().submittedAt() - first));
        return new Trace(trace.source(), trace.format(), jobs, skipped, assumed);
    }

    private static List<String> names(List<? extends AgentTemplate> templates) {
        return templates.stream().map(AgentTemplate::getName).toList();
    }

    /** By template, with those that its settings forbid, since today's agents may use them. */
    private static Map<String, List<Flavor>> flavors(FlavorfitCloud cloud) throws InterruptedException {
        CloudRuntime runtime = Runtimes.get().of(cloud);
        if (runtime == null) {
            throw new BadInputException("cloud " + cloud.name + " has just been changed, or cannot be used; try again");
        }
        long deadline = System.currentTimeMillis() + PATIENCE_MILLIS;
        try {
            while (!runtime.ask(Controller::hasHeardFromCloud).get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                    && System.currentTimeMillis() < deadline) {
                Thread.sleep(POLL_MILLIS);
            }
            List<Offer> offers = runtime.ask(Controller::catalog)
                    .get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                    .everyOffer();
            Map<String, List<Flavor>> flavors = new HashMap<>();
            for (String template : names(cloud.getTemplates())) {
                List<Flavor> listed = offers.stream()
                        .filter(offer -> offer.template().equals(template))
                        .map(Offer::flavor)
                        .distinct()
                        .toList();
                if (listed.isEmpty()) {
                    throw new BadInputException("cloud " + cloud.name + " has listed no flavors for template "
                            + template + "; check its connection");
                }
                flavors.put(template, listed);
            }
            return flavors;
        } catch (ExecutionException | TimeoutException e) {
            throw new BadInputException("cloud " + cloud.name + " did not answer; try again", e);
        }
    }

    private static Map<String, String> describe(
            FlavorfitCloud cloud, Trace trace, Map<String, List<Flavor>> flavors, Question question) {
        Settings settings = cloud.liveSettings();
        long span = trace.jobs().get(trace.jobs().size() - 1).job().submittedAt();
        Map<String, String> words = new LinkedHashMap<>();
        words.put(
                "Trace",
                trace.source() + ": " + Wording.count(trace.jobs().size(), "build") + " over "
                        + Durations.format(span));
        words.put(
                "Catalog",
                "cloud " + cloud.name + ": "
                        + Wording.count(
                                flavors.values().stream()
                                        .flatMap(List::stream)
                                        .map(Flavor::name)
                                        .distinct()
                                        .count(),
                                "flavor"));
        words.put("Boot", Durations.format(question.bootMillis()));
        words.put(
                "Billing", "for at least " + Durations.format(settings.billing().minimumMillis()));
        words.put("Wait cost", Words.price(settings.preferences().waitCost()) + " for each hour that a job waits");
        words.put("Machines", "at most " + settings.limits().maxMachines() + " at once");
        words.put("Memory overhead", settings.overheads().memory().toString());
        return words;
    }
}
