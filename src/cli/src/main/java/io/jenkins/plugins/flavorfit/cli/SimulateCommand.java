package io.jenkins.plugins.flavorfit.cli;

import io.jenkins.plugins.flavorfit.clouds.local.LocalProvider;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.control.Settings;
import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import io.jenkins.plugins.flavorfit.engine.plan.Planner;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.replay.input.Catalogs;
import io.jenkins.plugins.flavorfit.replay.input.Source;
import io.jenkins.plugins.flavorfit.replay.input.Trace;
import io.jenkins.plugins.flavorfit.replay.input.Traces;
import io.jenkins.plugins.flavorfit.replay.outcome.Outcome;
import io.jenkins.plugins.flavorfit.replay.outcome.Schedule;
import io.jenkins.plugins.flavorfit.replay.report.Wording;
import io.jenkins.plugins.flavorfit.replay.simulation.Simulation;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "simulate",
        description = "Replays a trace, and tells what it would have cost and how long jobs would have waited.",
        footerHeading = "%nExamples:%n",
        footer = {"  flavorfit simulate", "  flavorfit simulate --trace log.swf.gz --catalog flavors.csv --boot 90s"})
final class SimulateCommand implements Callable<Integer> {

    @Option(
            names = "--trace",
            paramLabel = "FILE",
            description = "Our CSV or an SWF log, plain or gzip. Default: the bundled example.")
    private @Nullable Path traceFile;

    @Option(names = "--catalog", paramLabel = "FILE", description = "The flavors to choose from. Needed with --trace.")
    private @Nullable Path catalog;

    @Mixin
    private PolicyOptions policy = new PolicyOptions();

    @Option(
            names = "--boot",
            paramLabel = "TIME",
            description = "From requesting a machine to its being ready. Default: 60s.")
    private Duration boot = Duration.ofMinutes(1);

    @Mixin
    private ControlOptions control = new ControlOptions();

    @Mixin
    private Reporting reporting = new Reporting();

    @Mixin
    private Terminal terminal = new Terminal();

    @Override
    public Integer call() {
        Planner planner = policy.planner();
        if (traceFile != null && catalog == null) {
            throw new BadInputException("--trace needs --catalog FILE, the flavors and prices to replay it on");
        }
        Settings settings = control.settings();
        List<Flavor> flavors = catalog == null ? LocalProvider.CATALOG : Catalogs.read(Source.of(catalog));
        Trace trace = Traces.read(traceFile == null ? Examples.TRACE : Source.of(traceFile), Traces.Purpose.REPLAY);
        Consumer<Outcome> report = reporting.prepare(terminal, traceFile, catalog);

        Map<String, String> words = describe(trace, flavors);
        words.forEach((name, value) -> terminal.say(String.format(Locale.ROOT, "%-13s%s", name, value)));
        Schedule schedule = Simulation.replay(trace.jobs(), flavors, settings, planner, boot.toMillis());
        report.accept(control.outcome(true, trace, flavors, schedule, words));
        return Main.DONE;
    }

    private Map<String, String> describe(Trace trace, List<Flavor> flavors) {
        long span = trace.jobs().get(trace.jobs().size() - 1).job().submittedAt();
        Map<String, String> words = new LinkedHashMap<>();
        words.put(
                "Trace",
                new File(trace.source()).getName() + " (" + trace.format() + "): "
                        + Wording.count(trace.jobs().size() + trace.skippedCount(), "record") + " over "
                        + Durations.format(span));
        words.put(
                "Catalog",
                (catalog == null
                                ? "the bundled one, with invented prices"
                                : catalog.toFile().getName()) + ": " + Wording.count(flavors.size(), "flavor"));
        words.put("Policy", policy.describe());
        words.put("Boot", Durations.format(boot.toMillis()));
        control.describe(words);
        return words;
    }
}
