package io.jenkins.plugins.flavorfit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;

/** EASY backfilling on the KTH log, judged from jobs.csv and the log's own lines by code that shares nothing with it. */
public class KthSharedTest {
    private static final Path LOG = Cli.ROOT.resolve("../shared/data/traces/swf/KTH-SP2-1996-2.1-cln.swf");
    private static final int NODES = 100;

    @Rule
    public final Cli cli = new Cli();

    /** In seconds. */
    private static final class Logged {
        String id = "";
        long submit;
        long runtime;
        long walltime;
        int nodes;
        long start;

        long end() {
            return start + runtime;
        }

        long latestEnd() {
            return start + walltime;
        }
    }

    private static List<Logged> log() throws IOException {
        List<Logged> jobs = new ArrayList<>();
        for (String line : Files.readAllLines(LOG)) {
            String[] fields = line.strip().split("\\s+", -1);
            if (!line.startsWith(";") && Long.parseLong(fields[3]) > 0) {
                Logged job = new Logged();
                job.id = fields[0];
                job.submit = Long.parseLong(fields[1]) - 599_850;
                job.runtime = Long.parseLong(fields[3]);
                job.nodes = Math.max(Integer.parseInt(fields[4]), Integer.parseInt(fields[7]));
                job.walltime = Long.parseLong(fields[8]);
                jobs.add(job);
            }
        }
        return jobs;
    }

    private void replay(List<Logged> jobs, String... options) throws IOException {
        Stream<Object> call =
                Stream.of("simulate", "--json", "--out", cli.out(), "--cluster", "kth," + NODES + ",hold," + LOG);
        assertThat(cli.call(Stream.concat(call, Stream.of(options)).toArray()).err())
                .isEmpty();
        assertThat(cli.column("jobs.csv", "id"))
                .isEqualTo(jobs.stream().map(job -> "kth:" + job.id).toList());
        List<String> starts = cli.column("jobs.csv", "start");
        IntStream.range(0, jobs.size()).forEach(i -> jobs.get(i).start = Long.parseLong(starts.get(i)));
    }

    /**
     * On 32 nodes, jobs 17 and 18 wait for job 16 to end at 2660 s, and then leave 10 nodes for a long time. Job 33
     * needs 12, and is promised the end of job 18's walltime, so 35 passes it and 34. Job 18 ends at 38033 s and
     * leaves 27 nodes, on which 33, 34 and 36 fit only one after another. Job 37 needs 36.
     */
    @Test
    public void theFirstJobsStartAsWorkedOutOnPaper() throws IOException {
        cli.call("simulate", "--json", "--out", cli.out(), "--to", "8851", "--cluster", "kth,32,hold," + LOG);
        assertThat(String.join(" ", cli.column("jobs.csv", "start")))
                .isEqualTo(
                        "0 172 2660 2660 4080 5546 5547 5548 5590 7491 7719 7933 8111 8225 8314 8485 8512 8537 38033 38053 8655 38077 ");
    }

    @Test
    public void noHeadIsDelayedAndEveryStartIsTheTextbooks() throws IOException {
        List<Logged> jobs = log();
        // Predictions are often too short, so the check must find fault with them.
        replay(jobs, "--predict", "backfill");
        assertThat(lateHeads(jobs)).isNotEmpty();

        replay(jobs);
        assertThat(lateHeads(jobs)).isEmpty();
        List<Long> starts = jobs.stream().map(job -> job.start).toList();
        textbookEasy(jobs);
        assertThat(jobs.stream().map(job -> job.start).toList()).isEqualTo(starts);
    }

    /** The jobs that started later than they could have, had nothing passed them once they led the queue. */
    private static List<String> lateHeads(List<Logged> jobs) {
        List<String> late = new ArrayList<>();
        long allEarlierStarted = 0;
        for (int i = 0; i < jobs.size(); i++) {
            Logged head = jobs.get(i);
            long leads = Math.max(head.submit, allEarlierStarted);
            allEarlierStarted = Math.max(allEarlierStarted, head.start);
            if (head.start <= leads) {
                continue;
            }
            List<Logged> behind = jobs.subList(i + 1, jobs.size());
            List<Logged> running = Stream.concat(
                            jobs.subList(0, i).stream(), behind.stream().filter(job -> job.start < leads))
                    .filter(job -> job.end() > leads)
                    .toList();
            if (head.start > shadow(head, running, leads)) {
                late.add(head.id);
            }
        }
        return late;
    }

    private static int freeAt(long moment, List<Logged> running) {
        return NODES
                - running.stream()
                        .filter(job -> job.latestEnd() > moment)
                        .mapToInt(job -> job.nodes)
                        .sum();
    }

    private static long shadow(Logged head, List<Logged> running, long now) {
        return LongStream.concat(LongStream.of(now), running.stream().mapToLong(Logged::latestEnd))
                .filter(moment -> freeAt(moment, running) >= head.nodes)
                .min()
                .orElseThrow();
    }

    private static void textbookEasy(List<Logged> jobs) {
        Deque<Logged> coming = new ArrayDeque<>(jobs);
        List<Logged> queue = new ArrayList<>();
        List<Logged> running = new ArrayList<>();
        while (!coming.isEmpty() || !queue.isEmpty()) {
            long now = LongStream.concat(
                            coming.stream().limit(1).mapToLong(job -> job.submit),
                            running.stream().mapToLong(Logged::end))
                    .min()
                    .orElseThrow();
            running.removeIf(job -> job.end() == now);
            while (!coming.isEmpty() && coming.element().submit == now) {
                queue.add(coming.remove());
            }
            for (Logged job : List.copyOf(queue)) {
                Logged head = queue.get(0);
                long shadow = shadow(head, running, now);
                boolean harmless = now + job.walltime <= shadow || job.nodes <= freeAt(shadow, running) - head.nodes;
                if (job.nodes <= freeAt(now, running) && (job.equals(head) || harmless)) {
                    job.start = now;
                    queue.remove(job);
                    running.add(job);
                }
            }
        }
    }
}
