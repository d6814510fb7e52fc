package io.jenkins.plugins.flavorfit.replay.shape;

import io.jenkins.plugins.flavorfit.engine.fit.AutoMemory;
import io.jenkins.plugins.flavorfit.engine.fit.Catalog;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.replay.input.TraceJob;
import io.jenkins.plugins.flavorfit.replay.simulation.Sizer;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Sizes memory as {@code mem=auto} does. It learns a peak only when that run has ended in the replay. */
final class AutoSizer implements Sizer {
    private final Catalog catalog;
    private final Map<String, Deque<Long>> peaksByName = new HashMap<>();
    private long withoutHistory;
    private long beyondEveryFlavor;
    private long undersized;

    AutoSizer(Catalog catalog) {
        this.catalog = catalog;
    }

    @Override
    public Job size(TraceJob recorded) {
        Job job = recorded.job();
        Deque<Long> peaks = peaksByName.get(job.name());
        if (peaks == null) {
            withoutHistory++;
            return job;
        }
        Job sized = Sizes.resized(job, job.needs().cores(), AutoMemory.withMargin(Collections.max(peaks)));
        if (catalog.shelf(sized).cheapest(sized.needs()) == null) {
            beyondEveryFlavor++;
            return job;
        }
        if (recorded.usedMemoryBytes() > sized.needs().memoryBytes()) {
            undersized++;
        }
        return sized;
    }

    @Override
    public void ended(TraceJob run) {
        if (run.usedMemoryBytes() > 0 && !run.job().name().isEmpty()) {
            Deque<Long> peaks = peaksByName.computeIfAbsent(run.job().name(), name -> new ArrayDeque<>(1));
            peaks.addLast(run.usedMemoryBytes());
            if (peaks.size() > AutoMemory.RUNS) {
                peaks.removeFirst();
            }
        }
    }

    @Override
    public long undersized() {
        return undersized;
    }

    @Override
    public Map<String, Long> remarks() {
        Map<String, Long> remarks = new LinkedHashMap<>();
        remarks.put("mem=auto had no ended run of the same name to go by, so the request stands", withoutHistory);
        remarks.put("what mem=auto gave fits no flavor, so the request stands", beyondEveryFlavor);
        remarks.put("mem=auto gave less memory than was used", undersized);
        return remarks;
    }
}
