package io.jenkins.plugins.flavorfit.replay.shape;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.fit.Catalog;
import io.jenkins.plugins.flavorfit.engine.fit.Demand;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Resources;
import io.jenkins.plugins.flavorfit.replay.input.Trace;
import io.jenkins.plugins.flavorfit.replay.input.TraceJob;
import io.jenkins.plugins.flavorfit.replay.simulation.Sizer;
import java.util.Locale;
import java.util.Map;

/** Where the jobs of a replay get their sizes from. */
public enum Sizes {
    REQUESTED("requested sizes", "what each job asked for"),
    USED("used sizes", "the cores and memory that each job went on to use, which nobody knows in advance"),
    AUTO("mem=auto", "memory from the runs of the same name that had ended, as mem=auto gives it");

    /** As for {@code cores=auto}: a sliver of a core is not worth a whole one. */
    private static final double CORE_SLACK = 0.1;

    private final String label;
    private final String description;

    Sizes(String label, String description) {
        this.label = label;
        this.description = description;
    }

    public String label() {
        return label;
    }

    public String description() {
        return description;
    }

    /** For one replay of this trace. */
    public Sizer sizer(Trace trace, Catalog catalog) {
        if (this == REQUESTED) {
            return Sizer.AS_REQUESTED;
        }
        long recorded = trace.jobs().stream()
                .filter(job -> job.usedMemoryBytes() > 0 || (this == USED && job.usedCores() > 0))
                .count();
        if (recorded == 0) {
            throw new BadInputException(trace.source() + " does not record what " + (this == AUTO ? "memory " : "")
                    + "its jobs used, so it cannot be replayed with " + label);
        }
        return this == AUTO ? new AutoSizer(catalog) : new AsUsed(trace.jobs().size() - recorded);
    }

    private record AsUsed(long unrecorded) implements Sizer {
        @Override
        public Job size(TraceJob job) {
            Resources asked = job.job().needs();
            return resized(
                    job.job(),
                    job.usedCores() > 0 ? Math.max(1, (int) Math.ceil(job.usedCores() - CORE_SLACK)) : asked.cores(),
                    job.usedMemoryBytes() > 0 ? job.usedMemoryBytes() : asked.memoryBytes());
        }

        @Override
        public Map<String, Long> remarks() {
            return Map.of("no use is recorded, so the request stands", unrecorded);
        }
    }

    static Job resized(Job job, int cores, long memoryBytes) {
        Resources needs = new Resources(
                cores, memoryBytes, job.needs().diskBytes(), job.needs().gpus());
        Demand demand = new Demand(needs, job.demand().arch(), job.demand().exclusive());
        return new Job(
                job.id(), job.name(), job.submittedAt(), demand, job.walltimeMillis(), job.scope(), job.templates());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
