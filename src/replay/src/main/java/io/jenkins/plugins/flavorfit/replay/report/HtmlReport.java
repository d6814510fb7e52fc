package io.jenkins.plugins.flavorfit.replay.report;

import com.samskivert.mustache.Mustache;
import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.quantity.Words;
import io.jenkins.plugins.flavorfit.replay.compare.Comparison;
import io.jenkins.plugins.flavorfit.replay.outcome.JobRun;
import io.jenkins.plugins.flavorfit.replay.outcome.MachineRun;
import io.jenkins.plugins.flavorfit.replay.outcome.Outcome;
import io.jenkins.plugins.flavorfit.replay.outcome.Schedule;
import io.jenkins.plugins.flavorfit.replay.outcome.Waits;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The page for people. It is one file, loads nothing, and does not grow with the trace. */
public final class HtmlReport {
    private static final int MAX_FLAVORS = 8;
    private static final int MAX_PROBLEMS = 10;

    private HtmlReport() {}

    static String of(Outcome outcome) throws IOException {
        return of(outcome, false);
    }

    /** The subject's report, under a table of all the set-ups. */
    public static String of(Comparison comparison) throws IOException {
        return of(comparison.subject(), SideBySide.table(comparison));
    }

    /** @param comparison a section's model, or false for none */
    private static String of(Outcome outcome, Object comparison) throws IOException {
        Schedule schedule = outcome.schedule();
        Map<String, Object> page = new HashMap<>();
        page.put("comparison", comparison);
        page.put("kind", outcome.simulated() ? "Replay" : "Run");
        page.put("source", new File(outcome.trace().source()).getName());
        page.put("answer", Wording.answer(outcome));
        page.put("figures", figures(outcome));
        page.put("caveats", Wording.caveats(outcome));
        page.put("problems", problems(schedule));
        page.put(
                "hasProblems",
                schedule.count(JobRun.Status.DONE) < schedule.jobs().size());
        page.put(
                "settings",
                outcome.settings().entrySet().stream()
                        .map(setting -> Map.of("name", setting.getKey(), "value", setting.getValue()))
                        .toList());
        page.put("hasMachines", !schedule.machines().isEmpty());
        if (!schedule.machines().isEmpty()) {
            page.put("load", LoadChart.of(schedule));
            page.put("timeline", Timeline.of(schedule));
            page.put("flavors", flavors(outcome));
        }
        return Mustache.compiler()
                .withLoader(name -> new StringReader(resource(name)))
                .compile(resource("report.html"))
                .execute(page);
    }

    private static String resource(String name) throws IOException {
        return IOUtils.toString(HtmlReport.class.getResource(name), StandardCharsets.UTF_8);
    }

    private static List<Map<String, String>> figures(Outcome outcome) {
        Double cost = outcome.cost();
        Double bound = outcome.lowerBound();
        Waits waits = outcome.waits();
        String hours = Wording.amount(outcome.machineHours()) + " machine-hours";
        String ratio = cost == null || bound == null || bound == 0
                ? "no schedule can cost less"
                : String.format(
                        Locale.ROOT,
                        "with no boot, idle time or spare room; the bill is %,.2f times this",
                        cost / bound);
        return List.of(
                figure("Cost", money(cost), cost == null ? hours : "in the catalog's currency, for " + hours),
                figure("Lower bound", money(bound), ratio),
                figure(
                        "Mean wait",
                        Durations.format(Math.round(waits.mean())),
                        "median " + Durations.format(waits.median())),
                figure(
                        "95% waited at most",
                        Durations.format(waits.p95()), "longest " + Durations.format(waits.longest())));
    }

    private static Map<String, String> figure(String name, String value, String note) {
        return Map.of("name", name, "value", value, "note", note);
    }

    static String money(@Nullable Double amount) {
        return amount == null ? "no price" : Wording.amount(amount);
    }

    /** The flavors that cost most, and the rest as one row. */
    private static List<Map<String, String>> flavors(Outcome outcome) {
        ToDoubleFunction<MachineRun> weight =
                outcome.cost() == null ? MachineRun::hours : run -> Objects.requireNonNullElse(run.cost(), 0.0);
        ToDoubleFunction<List<MachineRun>> total =
                runs -> runs.stream().mapToDouble(weight).sum();
        List<List<MachineRun>> groups = outcome.schedule().machines().stream()
                .collect(Collectors.groupingBy(run -> run.flavor().name(), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .sorted(Comparator.comparingDouble(total).reversed())
                .toList();
        double all = Math.max(
                Double.MIN_NORMAL, total.applyAsDouble(outcome.schedule().machines()));
        int named = groups.size() > MAX_FLAVORS + 1 ? MAX_FLAVORS : groups.size();
        List<Map<String, String>> rows = new ArrayList<>();
        for (List<MachineRun> runs : groups.subList(0, named)) {
            Flavor flavor = runs.get(0).flavor();
            String size = Words.count(flavor.cores(), "core") + ", " + flavor.memory();
            rows.add(flavorRow(Timeline.shorten(flavor.name()), size, runs, total.applyAsDouble(runs) / all));
        }
        if (named < groups.size()) {
            List<MachineRun> rest =
                    groups.stream().skip(named).flatMap(List::stream).toList();
            rows.add(flavorRow((groups.size() - named) + " others", "", rest, total.applyAsDouble(rest) / all));
        }
        return rows;
    }

    private static Map<String, String> flavorRow(String name, String size, List<MachineRun> runs, double share) {
        return Map.of(
                "name", name,
                "size", size,
                "machines", Wording.whole(runs.size()),
                "hours",
                        Wording.amount(
                                runs.stream().mapToDouble(MachineRun::hours).sum()),
                "cost", money(MachineRun.totalCost(runs)),
                "share", TimeAxis.percent(100 * share));
    }

    private static List<Map<String, String>> problems(Schedule schedule) {
        return schedule.jobs().stream()
                .filter(run -> run.status() != JobRun.Status.DONE)
                .limit(MAX_PROBLEMS)
                .map(run -> Map.of(
                        "job",
                                Timeline.shorten(
                                        (run.job().id() + " " + run.job().name()).strip()),
                        "status", run.status().toString(),
                        "reason", run.reason()))
                .toList();
    }
}
