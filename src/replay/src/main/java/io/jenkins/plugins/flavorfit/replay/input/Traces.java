package io.jenkins.plugins.flavorfit.replay.input;

/** Reads jobs in whichever format a file has. */
public final class Traces {
    /** What the jobs are read for, which decides the columns that they need. */
    public enum Purpose {
        REPLAY,
        PLAN,
        RUN
    }

    private Traces() {}

    public static Trace read(Source source, Purpose purpose) {
        Columns columns = CsvJobs.columns(purpose);
        return TextFile.read(source, file -> {
            if (Layout.recognise(file, columns) instanceof Layout.Table table) {
                return new CsvJobs(purpose).read(file, table);
            }
            if (purpose != Purpose.REPLAY) {
                throw source.fault("this is an SWF log, which only simulate reads; " + columns.expectation());
            }
            return new SwfJobs().read(file);
        });
    }
}
