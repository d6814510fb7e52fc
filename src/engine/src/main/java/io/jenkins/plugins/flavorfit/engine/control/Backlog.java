package io.jenkins.plugins.flavorfit.engine.control;

import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.plan.Waiting;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The jobs that wait, in the queue's order. */
final class Backlog {
    private final Host host;
    private final Map<String, Waiting> jobs = new LinkedHashMap<>();
    /** Jobs that the host did not start when they had room. They step aside, so as not to hold a machine for ever. */
    private final Map<String, Backoff> laggards = new HashMap<>();

    Backlog(Host host) {
        this.host = host;
    }

    boolean contains(String jobId) {
        return jobs.containsKey(jobId);
    }

    void add(Job job) {
        jobs.put(job.id(), Waiting.newly(job));
    }

    /** Puts a job that is known at the end, with what was decided for it. */
    void moveToEnd(Job job) {
        Waiting old = Objects.requireNonNull(jobs.remove(job.id()));
        jobs.put(job.id(), old.job().equals(job) ? old : Waiting.newly(job));
    }

    void remove(String jobId) {
        jobs.remove(jobId);
    }

    /** The job has started or is no longer wanted. */
    void forget(String jobId) {
        jobs.remove(jobId);
        laggards.remove(jobId);
    }

    void keepOnly(Set<String> jobIds) {
        jobs.keySet().retainAll(jobIds);
        laggards.keySet().retainAll(jobIds);
    }

    void stepAside(Job job, String machineId, long now) {
        laggards.computeIfAbsent(job.id(), id -> new Backoff(Durations.SECOND, Durations.HOUR))
                .failed(now);
        add(job);
        Reason reason =
                new Reason.Stated("it had room on " + machineId + " but did not start there; it will be placed again");
        note(job, null, reason, Durations.NEVER);
    }

    void note(Job job, @Nullable String machineId, Reason reason, long expectedStart) {
        Waiting now = new Waiting(job, machineId, reason, expectedStart);
        Waiting before = jobs.put(job.id(), now);
        if (before == null || !reason.equals(before.reason())) {
            host.waiting(now);
        }
    }

    List<Waiting> all() {
        return new ArrayList<>(jobs.values());
    }

    List<Waiting> plannable(long now) {
        List<Waiting> waiting = all();
        if (!laggards.isEmpty()) {
            waiting.removeIf(entry -> {
                Backoff aside = laggards.get(entry.job().id());
                return aside != null && aside.until() > now;
            });
        }
        return waiting;
    }

    long nextReturn(long now) {
        long next = Durations.NEVER;
        for (Backoff aside : laggards.values()) {
            next = aside.until() > now ? Math.min(next, aside.until()) : next;
        }
        return next;
    }
}
