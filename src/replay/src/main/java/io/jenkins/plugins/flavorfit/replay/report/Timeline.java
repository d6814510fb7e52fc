package io.jenkins.plugins.flavorfit.replay.report;

import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.quantity.Words;
import io.jenkins.plugins.flavorfit.replay.outcome.JobRun;
import io.jenkins.plugins.flavorfit.replay.outcome.MachineRun;
import io.jenkins.plugins.flavorfit.replay.outcome.Schedule;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Jobs on their machines, a row for each machine. Of a large schedule it shows one stretch, so the page stays small. */
final class Timeline {
    private static final int MAX_MACHINES = 30;
    private static final int OFF_THE_EDGE = 3;
    private static final int MAX_JOBS = 1000;
    private static final int MAX_LABEL = 80;
    private static final int COLOURS = 8;

    /** A job and the cores of its machine on which it is drawn. */
    private record Seat(long end, BitSet cores) {}

    private final TimeAxis axis;
    private final Map<String, String> colours = new LinkedHashMap<>();

    private Timeline(TimeAxis axis) {
        this.axis = axis;
    }

    static Map<String, Object> of(Schedule schedule) {
        List<MachineRun> machines = busiestStretch(schedule.machines());
        Set<String> ids = machines.stream().map(MachineRun::id).collect(Collectors.toSet());
        long[] releases =
                machines.stream().mapToLong(MachineRun::released).sorted().toArray();
        // In a stretch, a few long-lived machines run off the edge instead of squeezing the rest.
        long last = releases[
                releases.length - 1 - (releases.length < schedule.machines().size() ? OFF_THE_EDGE : 0)];
        List<JobRun> jobs = schedule.started()
                .filter(run -> ids.contains(run.machine()) && run.start() <= last)
                .sorted(Comparator.comparingLong(JobRun::start))
                .limit(MAX_JOBS + 1L)
                .toList();
        boolean cut = jobs.size() > MAX_JOBS;
        long from = machines.get(0).requested();
        long end = cut ? Math.max(jobs.get(MAX_JOBS).start(), jobs.get(0).end()) : last;
        Timeline timeline = new Timeline(new TimeAxis(from, end));
        List<Map<String, Object>> rows = machines.stream()
                .filter(machine -> machine.requested() <= end)
                .map(machine -> timeline.row(machine, jobs))
                .toList();
        String extent = rows.size() == schedule.machines().size()
                ? "Every machine"
                : "The busiest stretch: " + rows.size() + " of "
                        + Wording.count(schedule.machines().size(), "machine") + ", from " + Durations.format(from)
                        + " after the first submit";
        String jobsShown = cut ? ", with the first " + Wording.whole(MAX_JOBS) + " jobs." : ".";
        return Map.of(
                "rows",
                rows,
                "ticks",
                timeline.axis.ticks(),
                "extent",
                extent + jobsShown,
                "legend",
                timeline.legend());
    }

    /** The consecutive machines that add up to the most core-hours, since that is where the money went. */
    private static List<MachineRun> busiestStretch(List<MachineRun> machines) {
        int size = Math.min(MAX_MACHINES, machines.size());
        return IntStream.rangeClosed(0, machines.size() - size)
                .mapToObj(first -> machines.subList(first, first + size))
                .max(Comparator.comparingDouble(stretch -> stretch.stream()
                        .mapToDouble(
                                machine -> machine.hours() * machine.flavor().cores())
                        .sum()))
                .orElseThrow();
    }

    /** Empty if the colours have to be shared, or mean nothing. */
    private List<Map<String, String>> legend() {
        return colours.size() > COLOURS || colours.containsKey("")
                ? List.of()
                : colours.entrySet().stream()
                        .map(entry -> Map.of("name", shorten(entry.getKey()), "colour", entry.getValue()))
                        .toList();
    }

    private Map<String, Object> row(MachineRun machine, List<JobRun> jobs) {
        List<Map<String, Object>> boxes = new ArrayList<>();
        BitSet taken = new BitSet();
        PriorityQueue<Seat> running = new PriorityQueue<>(Comparator.comparingLong(Seat::end));
        for (JobRun run : jobs) {
            if (machine.id().equals(run.machine())) {
                while (!running.isEmpty() && running.element().end() <= run.start()) {
                    taken.andNot(running.remove().cores());
                }
                BitSet cores = take(taken, run.job().demand().needs().cores());
                running.add(new Seat(run.end(), cores));
                addBoxes(run, cores, machine.flavor().cores(), boxes);
            }
        }
        Flavor flavor = machine.flavor();
        return Map.of(
                "flavor", shorten(flavor.name()),
                "size", Words.count(flavor.cores(), "core"),
                "about", machine.id() + ": " + Words.count(flavor.cores(), "core") + ", " + flavor.memory(),
                "life", span(machine.requested(), machine.released()),
                "boot", span(machine.requested(), Objects.requireNonNullElse(machine.ready(), machine.released())),
                "jobs", boxes);
    }

    private static BitSet take(BitSet taken, int count) {
        BitSet cores = new BitSet();
        for (int i = 0, core = 0; i < count; i++) {
            core = taken.nextClearBit(core);
            taken.set(core);
            cores.set(core);
        }
        return cores;
    }

    /** One box for each run of adjacent cores. */
    private void addBoxes(JobRun run, BitSet cores, int machineCores, List<Map<String, Object>> boxes) {
        Job job = run.job();
        String about = shorten((job.id() + " " + job.name()).strip()) + ": " + job.demand() + "; waited "
                + Durations.format(run.waitMillis()) + ", ran " + Durations.format(run.end() - run.start());
        String colour = run.status() == JobRun.Status.FAILED
                ? "failed"
                : colours.computeIfAbsent(job.name(), name -> "c" + colours.size() % COLOURS);
        for (int low = cores.nextSetBit(0); low >= 0; low = cores.nextSetBit(cores.nextClearBit(low))) {
            boxes.add(Map.of(
                    "span", span(run.start(), run.end()),
                    "bottom", TimeAxis.percent(100.0 * low / machineCores),
                    "height", TimeAxis.percent(100.0 * (cores.nextClearBit(low) - low) / machineCores),
                    "colour", colour,
                    "about", about));
        }
    }

    private String span(long from, long to) {
        return "left:" + TimeAxis.percent(axis.position(from)) + "%;width:"
                + TimeAxis.percent(axis.position(to) - axis.position(from)) + "%";
    }

    static String shorten(String text) {
        return text.codePointCount(0, text.length()) <= MAX_LABEL
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_LABEL)) + "...";
    }
}
