package io.jenkins.plugins.flavorfit.replay.report;

import com.samskivert.mustache.Mustache;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.replay.compare.Comparison;
import io.jenkins.plugins.flavorfit.replay.outcome.JobRun;
import io.jenkins.plugins.flavorfit.replay.outcome.Outcome;
import io.jenkins.plugins.flavorfit.replay.outcome.Schedule;
import io.jenkins.plugins.flavorfit.replay.outcome.Tenancies;
import io.jenkins.plugins.flavorfit.replay.outcome.Waits;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.IOUtils;

/** The page for people. It is one file, loads nothing, runs no script, and does not grow with the trace. */
public final class HtmlReport {
    static final int MAX_BYTES = 4_000_000;

    private static final int MAX_DRAWN_JOBS = 2000;
    private static final int MIN_DRAWN_JOBS = 20;
    private static final int MAX_PROBLEMS = 10;
    private static final int MAX_CAVEATS = 100;

    private HtmlReport() {}

    static String of(Outcome outcome) throws IOException {
        return of(new Comparison(List.of(new Comparison.Result("", "", outcome))));
    }

    /** The subject's report, under all the set-ups side by side if there are several. */
    public static String of(Comparison comparison) throws IOException {
        Outcome outcome = comparison.subject();
        Schedule schedule = outcome.schedule();
        Map<String, Object> page = words(outcome);
        page.put("answer", SideBySide.answer(comparison));
        if (comparison.results().size() > 1) {
            page.put("comparison", SideBySide.table(comparison));
            page.put("tradeOff", TradeOff.of(comparison));
            page.put("subject", Wording.shorten(comparison.results().get(0).name()));
        }
        page.put("excess", ExcessTable.of(outcome.trace()));
        if (schedule.machines().isEmpty()) {
            return render(page);
        }
        page.put("hasMachines", true);
        page.put("load", LoadChart.of(schedule));
        page.put("waits", WaitTable.of(schedule));
        page.put("flavors", FlavorTable.of(outcome));
        Tenancies tenancies = new Tenancies(schedule);
        page.put("spending", SpendingChart.of(comparison.results(), tenancies));
        // Long names and scattered cores make a job's box many times larger, so the size is checked, not estimated.
        for (int jobs = MAX_DRAWN_JOBS; ; jobs /= 2) {
            page.put("timeline", Timeline.of(schedule, tenancies, jobs));
            String html = render(page);
            if (html.getBytes(StandardCharsets.UTF_8).length <= MAX_BYTES || jobs <= MIN_DRAWN_JOBS) {
                return html;
            }
        }
    }

    private static Map<String, Object> words(Outcome outcome) {
        Map<String, Object> page = new HashMap<>();
        page.put("kind", outcome.simulated() ? "Replay" : "Run");
        page.put("simulated", outcome.simulated());
        page.put("source", new File(outcome.trace().source()).getName());
        page.put("figures", figures(outcome));
        page.put("caveats", caveats(outcome));
        List<Map<String, String>> problems = problems(outcome.schedule());
        page.put("problems", problems);
        page.put("hasProblems", !problems.isEmpty());
        page.put(
                "settings",
                outcome.settings().entrySet().stream()
                        .map(setting -> Map.of("name", setting.getKey(), "value", setting.getValue()))
                        .toList());
        return page;
    }

    private static String render(Map<String, Object> page) throws IOException {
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
                figure("Cost", Wording.money(cost), cost == null ? hours : "in the catalog's currency, for " + hours),
                figure("Lower bound", Wording.money(bound), ratio),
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

    private static List<String> caveats(Outcome outcome) {
        List<String> all = Wording.caveats(outcome);
        List<String> lines = new ArrayList<>();
        all.stream().limit(MAX_CAVEATS).map(Wording::shortenSentence).forEach(lines::add);
        if (all.size() > MAX_CAVEATS) {
            lines.add("And " + Wording.whole(all.size() - MAX_CAVEATS) + " more, which summary.json lists.");
        }
        return lines;
    }

    private static List<Map<String, String>> problems(Schedule schedule) {
        return schedule.jobs().stream()
                .filter(run -> run.status() != JobRun.Status.DONE)
                .limit(MAX_PROBLEMS)
                .map(run -> Map.of(
                        "job", Wording.shorten((run.job().id() + " " + run.job().name()).strip()),
                        "status", run.status().toString(),
                        "reason", Wording.shortenSentence(run.reason())))
                .toList();
    }
}
