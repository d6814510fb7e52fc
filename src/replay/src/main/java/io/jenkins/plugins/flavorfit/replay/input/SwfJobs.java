package io.jenkins.plugins.flavorfit.replay.input;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.fit.Demand;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import java.io.IOException;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Logs in the Standard Workload Format: 18 fields a line, -1 for unknown, memory in KiB per processor. */
final class SwfJobs {
    private static final int FIELDS = 18;
    private static final int NUMBER = 0;
    private static final int SUBMIT = 1;
    private static final int RUNTIME = 3;
    private static final int ALLOCATED_PROCESSORS = 4;
    private static final int USED_MEMORY = 6;
    private static final int REQUESTED_PROCESSORS = 7;
    private static final int REQUESTED_TIME = 8;
    private static final int REQUESTED_MEMORY = 9;
    private static final int STATUS = 10;
    private static final int USER = 11;
    private static final int EXECUTABLE = 13;

    private static final Pattern BLANKS = Pattern.compile("\\s+");
    private static final Pattern DECIMAL = Pattern.compile("-?\\d{1,18}(?:\\.\\d{0,18})?");
    private static final double MAX_SECONDS = 100.0 * 366 * 86400;
    private static final double IMPLAUSIBLE_KIB = 256.0 * 1024 * 1024;
    private static final Size DEFAULT_MEMORY = Demand.DEFAULT.needs().memory();
    private static final String FROM_DEFAULT =
            "no memory was recorded, so each processor got the default, " + DEFAULT_MEMORY;

    private final TraceBuilder trace = new TraceBuilder();
    private long line;
    private long withRequestedMemory;
    private long implausible;
    private long firstImplausibleLine;

    Trace read(TextFile file) throws IOException {
        for (String text = file.text().readLine();
                text != null;
                text = file.text().readLine()) {
            line++;
            String record = text.strip();
            try {
                if (!record.isEmpty() && !record.startsWith(";")) {
                    add(BLANKS.split(record, FIELDS + 1));
                }
            } catch (BadInputException e) {
                throw file.source().fault(line, e.getMessage());
            }
        }
        if (implausible * 2 > withRequestedMemory) {
            throw file.source()
                    .fault(
                            firstImplausibleLine,
                            "most jobs ask for over 256 GiB per processor, so field 10 seems to hold bytes; "
                                    + "SWF has KiB per processor there");
        }
        return trace.build(file.source(), "SWF");
    }

    private void add(String[] words) {
        if (words.length < FIELDS || !Arrays.stream(words, 0, FIELDS).allMatch(DECIMAL.asMatchPredicate())) {
            trace.skip("the line is not 18 numbers");
            return;
        }
        double[] fields =
                Arrays.stream(words, 0, FIELDS).mapToDouble(Double::parseDouble).toArray();
        withRequestedMemory += fields[REQUESTED_MEMORY] > 0 ? 1 : 0;
        if (fields[REQUESTED_MEMORY] > IMPLAUSIBLE_KIB && implausible++ == 0) {
            firstImplausibleLine = line;
        }
        String flaw = flaw(words[NUMBER], fields);
        if (flaw != null) {
            trace.skip(flaw);
            return;
        }
        if (fields[REQUESTED_MEMORY] <= 0) {
            trace.assume(
                    fields[USED_MEMORY] > 0
                            ? "no memory was requested, so the memory used stands for it"
                            : FROM_DEFAULT);
        }
        int cores = (int) processors(fields);
        // The format has no names. One user's runs of one program at one width are the nearest thing.
        String name = "user" + words[USER] + (fields[EXECUTABLE] < 0 ? "" : "-app" + words[EXECUTABLE]) + "-" + cores;
        Demand demand = Demand.of(cores, new Size((long) Math.ceil(memoryBytes(fields))));
        long walltime = fields[REQUESTED_TIME] > MAX_SECONDS ? 0 : millis(Math.max(0, fields[REQUESTED_TIME]));
        Job job = trace.job(words[NUMBER], name, millis(fields[SUBMIT]), demand, walltime, "");
        trace.add(new TraceJob(job, millis(fields[RUNTIME]), ""));
    }

    private @Nullable String flaw(String id, double[] fields) {
        if (fields[STATUS] >= 2 && fields[STATUS] <= 4) {
            return "it is one part of a job that was checkpointed or swapped out";
        }
        if (fields[SUBMIT] < 0) {
            return "the submit time is unknown";
        }
        if (fields[RUNTIME] <= 0) {
            return "the run time is zero or unknown";
        }
        if (processors(fields) < 1) {
            return "the number of processors is unknown";
        }
        if (Math.max(fields[SUBMIT], fields[RUNTIME]) > MAX_SECONDS
                || processors(fields) > InputLimits.COUNT
                || memoryBytes(fields) > Size.MAX_BYTES) {
            return "a time or size is too large to be true";
        }
        return trace.has(id) ? "the job number was used before" : null;
    }

    private static double processors(double[] fields) {
        return Math.ceil(Math.max(fields[ALLOCATED_PROCESSORS], fields[REQUESTED_PROCESSORS]));
    }

    private static double memoryBytes(double[] fields) {
        double kib = fields[REQUESTED_MEMORY] > 0 ? fields[REQUESTED_MEMORY] : fields[USED_MEMORY];
        return processors(fields) * (kib > 0 ? kib * 1024 : (double) DEFAULT_MEMORY.bytes());
    }

    private static long millis(double seconds) {
        return Math.round(seconds * Durations.SECOND);
    }
}
