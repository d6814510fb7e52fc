package io.jenkins.plugins.flavorfit.engine.learn;

import io.jenkins.plugins.flavorfit.engine.fit.Job;
import java.util.Map;
import java.util.TreeMap;

/** What the planner may know of the past. Only the controller adds to it. */
public final class Experience {
    private static final double WEIGHT_OF_LATEST_BOOT = 0.25;

    private final Map<String, Long> bootMillis = new TreeMap<>();
    private final long assumedBootMillis;
    private final RunLengths runtimes = new RunLengths();
    private final Arrivals arrivals = new Arrivals(runtimes);

    /** All of it that outlasts a restart. */
    public record Saved(Map<String, Long> bootMillis) {}

    public Experience(long assumedBootMillis) {
        this.assumedBootMillis = assumedBootMillis;
    }

    /** From asking for a machine to its taking jobs. */
    public long bootMillis(String template) {
        return bootMillis.getOrDefault(template, assumedBootMillis);
    }

    public void booted(String template, long millis) {
        bootMillis.merge(template, millis, (old, latest) -> old + Math.round(WEIGHT_OF_LATEST_BOOT * (latest - old)));
    }

    public RunLengths runtimes() {
        return runtimes;
    }

    public Arrivals arrivals() {
        return arrivals;
    }

    public void arrived(Job job, long now) {
        arrivals.add(
                job,
                now,
                job.templates().isEmpty()
                        ? assumedBootMillis
                        : bootMillis(job.templates().get(0)));
    }

    public Saved save() {
        return new Saved(new TreeMap<>(bootMillis));
    }

    public void restore(Saved saved) {
        bootMillis.putAll(saved.bootMillis());
    }
}
