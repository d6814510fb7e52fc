package io.jenkins.plugins.flavorfit.plugin.usage;

import io.jenkins.plugins.flavorfit.engine.fit.AutoMemory;
import io.jenkins.plugins.flavorfit.engine.fit.Requirement;
import io.jenkins.plugins.flavorfit.engine.fit.Resources;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import io.jenkins.plugins.flavorfit.engine.quantity.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What the latest runs of a piece of work say about its size. */
@Restricted(NoExternalUse.class)
public final class Sizing {
    public static final Sizing NONE = new Sizing(List.of());

    /** A build's own shell and the granularity of CPU accounting are not worth a core. */
    private static final double CORE_SLACK = 0.1;

    private static final int RUNS_BEFORE_ADVICE = 3;

    private final List<PastRun> runs;

    Sizing(List<PastRun> runs) {
        this.runs = List.copyOf(runs);
    }

    /** Replaces the {@code auto} figures of {@code stated}, which are a floor until the history can be trusted. */
    public Resources needs(Resources stated, Set<Requirement> auto) {
        long memory = mayShrink() ? memory() : Math.max(memory(), stated.memoryBytes());
        int cores = mayShrink() ? cores() : Math.max(cores(), stated.cores());
        return replace(stated, auto, cores, memory);
    }

    /** No more of the {@code auto} figures than the latest run was given, which some flavor is known to hold. */
    public Resources withinWhatWasGiven(Resources wanted, Set<Requirement> auto) {
        if (runs.isEmpty()) {
            return wanted;
        }
        PastRun latest = runs.get(runs.size() - 1);
        return replace(
                wanted,
                auto,
                Math.min(wanted.cores(), latest.askedCores()),
                Math.min(wanted.memoryBytes(), latest.askedBytes()));
    }

    private static Resources replace(Resources needs, Set<Requirement> auto, int cores, long memory) {
        return new Resources(
                auto.contains(Requirement.CORES) ? cores : needs.cores(),
                auto.contains(Requirement.MEMORY) ? memory : needs.memoryBytes(),
                needs.diskBytes(),
                needs.gpus());
    }

    /** Where an {@code auto} figure came from, given where it would have come from otherwise. */
    public String origin(Requirement requirement, String written) {
        if (runs.isEmpty()) {
            return "auto with no history yet, so " + written;
        }
        if (requirement == Requirement.MEMORY && runs.stream().anyMatch(PastRun::killed)) {
            return "from history, grown after a run that was killed for memory";
        }
        if (!mayShrink()) {
            return "from history, but no less than the figure " + written.replaceFirst("^the ", "that is the ")
                    + ", since "
                    + (runs.stream().allMatch(PastRun::measured)
                            ? "no run has succeeded"
                            : "it starts containers that cannot be measured");
        }
        return "from history: " + Words.count(runs.size(), "run") + " used at most "
                + (requirement == Requirement.MEMORY ? rounded(peakBytes()) : cores(peakCores()));
    }

    /** A better label, if it steadily asks for twice what it needs or more. */
    Optional<String> advice(Resources asked, Set<Requirement> auto) {
        if (!mayShrink() || runs.stream().filter(PastRun::finished).count() < RUNS_BEFORE_ADVICE) {
            return Optional.empty();
        }
        List<String> terms = new ArrayList<>();
        if (!auto.contains(Requirement.CORES) && asked.cores() >= 2 * cores() && asked.cores() - cores() >= 2) {
            terms.add("cores=" + cores());
        }
        long memory = memory();
        if (!auto.contains(Requirement.MEMORY)
                && asked.memoryBytes() >= 2 * memory
                && asked.memoryBytes() - memory >= 2 * Size.GIB) {
            terms.add("mem=" + term(memory));
        }
        return terms.isEmpty()
                ? Optional.empty()
                : Optional.of("asks for far more than it uses: its last " + runs.size() + " runs used at most "
                        + rounded(peakBytes()) + " and " + cores(peakCores()) + ". Try '" + String.join(" && ", terms)
                        + "' in its label, or mem=auto and cores=auto");
    }

    private boolean mayShrink() {
        return runs.stream().allMatch(PastRun::measured) && runs.stream().anyMatch(PastRun::finished);
    }

    private long memory() {
        return runs.stream().mapToLong(Sizing::memoryFor).max().orElse(0);
    }

    private static long memoryFor(PastRun run) {
        long needed = withMargin(run.peakBytes());
        if (run.killed()) {
            return Math.max(needed, 2 * run.askedBytes());
        }
        return run.measured() ? needed : Math.max(needed, run.askedBytes());
    }

    private int cores() {
        int unmeasured = runs.stream()
                .filter(run -> !run.measured())
                .mapToInt(PastRun::askedCores)
                .max()
                .orElse(1);
        return Math.max(unmeasured, (int) Math.ceil(peakCores() - CORE_SLACK));
    }

    private long peakBytes() {
        return runs.stream().mapToLong(PastRun::peakBytes).max().orElse(0);
    }

    private double peakCores() {
        return runs.stream().mapToDouble(PastRun::peakCores).max().orElse(0);
    }

    static String cores(double cores) {
        return String.format(Locale.ROOT, "%.1f cores", cores);
    }

    static long withMargin(long bytes) {
        return AutoMemory.withMargin(bytes);
    }

    /** A size as a label takes it. */
    static String term(long bytes) {
        return rounded(bytes).replace(" ", "");
    }

    static String rounded(long bytes) {
        return Size.mib((bytes + Size.MIB - 1) / Size.MIB).toString();
    }
}
