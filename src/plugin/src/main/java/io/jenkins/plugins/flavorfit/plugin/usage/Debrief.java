package io.jenkins.plugins.flavorfit.plugin.usage;

import hudson.model.Result;
import hudson.model.Run;
import io.jenkins.plugins.flavorfit.engine.fit.Resources;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import io.jenkins.plugins.flavorfit.plugin.builds.Ask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Stores what a run has used, and sums it up for its log. */
final class Debrief {
    private Debrief() {}

    static List<String> of(Run<?, ?> run, List<Watch> watches) {
        Result result = run.getResult();
        boolean finished = result == null || result.isBetterOrEqualTo(Result.UNSTABLE);
        Map<String, PastRun> works = new LinkedHashMap<>();
        Map<String, Ask> asks = new HashMap<>();
        for (Watch watch : watches) {
            Ask ask = Objects.requireNonNull(watch.ask);
            boolean killed = Objects.requireNonNull(watch.tenant).wasKilled();
            Usage usage = watch.meter.usage();
            if (usage != null || killed) {
                Usage used = Objects.requireNonNullElse(usage, new Usage(0, 0, 0, true));
                Resources asked = ask.job().needs();
                PastRun past = new PastRun(
                        run.getNumber(),
                        asked.memoryBytes(),
                        asked.cores(),
                        used.peakMemoryBytes(),
                        used.peakCores(),
                        used.complete(),
                        finished,
                        killed);
                works.merge(ask.job().name(), past, PastRun::with);
                asks.put(ask.job().name(), ask);
            }
        }
        if (works.isEmpty()) {
            return List.of();
        }
        History history = History.of(run.getParent());
        history.add(works);
        List<String> lines = new ArrayList<>();
        works.forEach((name, past) -> {
            Ask ask = Objects.requireNonNull(asks.get(name));
            lines.add(name + " used " + Sizing.rounded(past.peakBytes()) + " of its " + new Size(past.askedBytes())
                    + " and "
                    + Sizing.cores(past.peakCores()) + " of its " + past.askedCores()
                    + (past.measured() ? "" : ", not counting containers, which cannot be measured"));
            history.sizing(name)
                    .advice(ask.job().needs(), ask.auto())
                    .ifPresent(advice -> lines.add(name + " " + advice));
        });
        return lines;
    }
}
