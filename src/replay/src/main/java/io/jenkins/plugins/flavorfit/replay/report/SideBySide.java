package io.jenkins.plugins.flavorfit.replay.report;

import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.replay.compare.Comparison;
import io.jenkins.plugins.flavorfit.replay.outcome.JobRun;
import io.jenkins.plugins.flavorfit.replay.outcome.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** A comparison as people read it. */
public final class SideBySide {
    private SideBySide() {}

    /** The subject against each other set-up, a sentence each. */
    public static List<String> verdicts(Comparison comparison) {
        return comparison.results().stream()
                .skip(1)
                .map(other -> verdict(comparison, other))
                .toList();
    }

    private static String verdict(Comparison comparison, Comparison.Result other) {
        String against = "Against \"" + other.name() + "\": ";
        if (!comparison.ranTheSameJobs(other)) {
            return against + "the two cannot run the same jobs, so their bills are for different work.";
        }
        Outcome ours = comparison.subject();
        Double saving = comparison.savingOver(other);
        String bill = saving == null
                ? Wording.amount(ours.machineHours()) + " machine-hours instead of "
                        + Wording.amount(other.outcome().machineHours())
                : String.format(Locale.ROOT, "%,.0f%% %s", 100 * Math.abs(saving), saving < 0 ? "dearer" : "cheaper");
        return against + bill + ", with a mean wait of " + meanWait(ours) + " instead of " + meanWait(other.outcome())
                + ".";
    }

    /** For the report's template. */
    static Map<String, Object> table(Comparison comparison) {
        Map<String, Function<Outcome, String>> figures = new LinkedHashMap<>();
        figures.put("Cost", outcome -> HtmlReport.money(outcome.cost()));
        figures.put(
                "Machines",
                outcome -> Wording.whole(outcome.schedule().machines().size()));
        figures.put("Machine-hours", outcome -> Wording.amount(outcome.machineHours()));
        figures.put("Mean wait", SideBySide::meanWait);
        figures.put(
                "95% waited at most",
                outcome -> Durations.format(outcome.waits().p95()));
        figures.put(
                "Jobs that fit nothing",
                outcome -> Wording.whole(outcome.schedule().count(JobRun.Status.UNPLACEABLE)));
        List<Map<String, Object>> rows = new ArrayList<>();
        figures.forEach((name, figure) -> rows.add(Map.of(
                "name",
                name,
                "values",
                comparison.results().stream()
                        .map(result -> figure.apply(result.outcome()))
                        .toList())));
        return Map.of(
                "verdicts", verdicts(comparison),
                "subject", comparison.results().get(0).name(),
                "setUps",
                        comparison.results().stream()
                                .map(result -> Map.of("name", result.name(), "description", result.description()))
                                .toList(),
                "rows", rows);
    }

    private static String meanWait(Outcome outcome) {
        return Durations.format(Math.round(outcome.waits().mean()));
    }
}
