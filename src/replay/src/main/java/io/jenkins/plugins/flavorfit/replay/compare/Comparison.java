package io.jenkins.plugins.flavorfit.replay.compare;

import io.jenkins.plugins.flavorfit.engine.control.Settings;
import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import io.jenkins.plugins.flavorfit.engine.fit.FlavorClass;
import io.jenkins.plugins.flavorfit.engine.fit.Template;
import io.jenkins.plugins.flavorfit.replay.input.Trace;
import io.jenkins.plugins.flavorfit.replay.input.TraceJob;
import io.jenkins.plugins.flavorfit.replay.outcome.JobRun;
import io.jenkins.plugins.flavorfit.replay.outcome.LowerBound;
import io.jenkins.plugins.flavorfit.replay.outcome.Outcome;
import io.jenkins.plugins.flavorfit.replay.outcome.Schedule;
import io.jenkins.plugins.flavorfit.replay.outcome.Waits;
import io.jenkins.plugins.flavorfit.replay.simulation.Progress;
import io.jenkins.plugins.flavorfit.replay.simulation.Simulation;
import io.jenkins.plugins.flavorfit.replay.simulation.Supply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one trace comes to under several set-ups.
 *
 * @param results in the order of the set-ups; the first is the subject, which the others are measured against
 */
public record Comparison(List<Result> results) {
    public record Result(String name, String description, Outcome outcome) {}

    public Comparison {
        results = List.copyOf(results);
        if (results.isEmpty()) {
            throw new IllegalArgumentException("a comparison needs a set-up");
        }
    }

    /** @param words the settings that all share, as each {@link Outcome} is to tell them */
    public static Comparison replay(
            Trace trace, Supply supply, List<SetUp> setUps, Map<String, String> words, Progress progress) {
        List<Result> results = new ArrayList<>();
        for (SetUp setUp : setUps) {
            int before = results.size();
            List<TraceJob> jobs = trace.jobs().stream()
                    .map(job -> job.with(setUp.seenAs().apply(job.job())))
                    .toList();
            Schedule schedule = Simulation.replay(
                    jobs,
                    supply,
                    setUp.settings(),
                    setUp.planner(),
                    share -> progress.reached((before + share) / setUps.size()));
            Double bound = lowerBound(schedule, supply, setUp.settings());
            results.add(new Result(
                    setUp.name(),
                    setUp.description(),
                    new Outcome(true, trace, schedule, Waits.of(schedule), bound, words)));
        }
        return new Comparison(results);
    }

    /** As if every job could use what any template allows, which can only lower it. */
    private static @Nullable Double lowerBound(Schedule schedule, Supply supply, Settings settings) {
        List<Flavor> flavors = settings.templates().stream()
                .flatMap(template -> supply.flavors().apply(template.name()).stream()
                        .filter(flavor -> template.names().admits(flavor.name())))
                .distinct()
                .toList();
        Set<FlavorClass> allowed = settings.templates().stream()
                .flatMap(template -> template.allowed().stream())
                .collect(Collectors.toSet());
        return LowerBound.of(
                schedule,
                flavors,
                new Template("", "", allowed),
                settings.overheads().memory());
    }

    public Outcome subject() {
        return results.get(0).outcome();
    }

    /** Whether it ran just the jobs that the subject ran. If not, their bills are for different work. */
    public boolean ranTheSameJobs(Result other) {
        List<JobRun> ours = subject().schedule().jobs();
        List<JobRun> theirs = other.outcome().schedule().jobs();
        return IntStream.range(0, ours.size())
                .allMatch(i -> ours.get(i).started() == theirs.get(i).started());
    }

    /** The share of the other's bill that the subject saves, negative if it costs more. Null if the bills cannot be compared. */
    public @Nullable Double savingOver(Result other) {
        Double ours = subject().cost();
        Double theirs = other.outcome().cost();
        return ours == null || theirs == null || theirs == 0 || !ranTheSameJobs(other) ? null : 1 - ours / theirs;
    }
}
