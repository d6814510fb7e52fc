package io.jenkins.plugins.flavorfit.replay.compare;

import io.jenkins.plugins.flavorfit.engine.control.Settings;
import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import io.jenkins.plugins.flavorfit.engine.fit.FlavorClass;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Template;
import io.jenkins.plugins.flavorfit.engine.quantity.Words;
import io.jenkins.plugins.flavorfit.replay.input.Trace;
import io.jenkins.plugins.flavorfit.replay.input.TraceJob;
import io.jenkins.plugins.flavorfit.replay.outcome.LowerBound;
import io.jenkins.plugins.flavorfit.replay.outcome.Outcome;
import io.jenkins.plugins.flavorfit.replay.outcome.Schedule;
import io.jenkins.plugins.flavorfit.replay.outcome.Waits;
import io.jenkins.plugins.flavorfit.replay.simulation.Progress;
import io.jenkins.plugins.flavorfit.replay.simulation.Scene;
import io.jenkins.plugins.flavorfit.replay.simulation.Simulation;
import io.jenkins.plugins.flavorfit.replay.simulation.Sizer;
import io.jenkins.plugins.flavorfit.replay.simulation.Supply;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One set-up with all that its replay needs. Replay it once.
 *
 * @param words its settings, as its {@link Outcome} is to tell them
 */
public record Trial(SetUp setUp, Supply supply, Sizer sizer, Map<String, String> words) {

    Comparison.Result replay(Trace trace, Progress progress) {
        List<TraceJob> jobs = trace.jobs().stream().map(this::seen).toList();
        LossCounter losses = new LossCounter(progress, new HashSet<>());
        Schedule schedule = Simulation.replay(jobs, supply, setUp.settings(), setUp.planner(), sizer, losses);

        Map<String, Long> remarks = new LinkedHashMap<>(trace.assumed());
        remarks.putAll(sizer.remarks());
        remarks.put(
                "a machine was taken back or a block ended, and the work began again, which counts as waiting",
                (long) losses.jobs().size());
        remarks.values().removeIf(count -> count == 0);
        Trace told = new Trace(trace.source(), trace.format(), trace.jobs(), trace.skipped(), remarks);
        String description = setUp.description()
                + (sizer.undersized() == 0
                        ? ""
                        : "; " + Words.count(sizer.undersized(), "job") + " got less memory than was used");
        return new Comparison.Result(
                setUp.name(),
                description,
                new Outcome(true, told, schedule, Waits.of(schedule), lowerBound(schedule), words));
    }

    /** Set-ups that change nothing share the trace's own jobs. */
    private TraceJob seen(TraceJob job) {
        Job seen = setUp.seenAs().apply(job.job());
        return seen.equals(job.job()) ? job : job.with(seen);
    }

    /** As if every job could use what any template allows, which can only lower it. */
    private @Nullable Double lowerBound(Schedule schedule) {
        Settings settings = setUp.settings();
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

    private record LossCounter(Progress listener, Set<String> jobs) implements Progress {
        @Override
        public void reached(double share) {
            listener.reached(share);
        }

        @Override
        public void stepped(double ended, Supplier<Scene> scene) {
            listener.stepped(ended, scene);
        }

        @Override
        public void lost(Job job) {
            jobs.add(job.id());
            listener.lost(job);
        }
    }
}
