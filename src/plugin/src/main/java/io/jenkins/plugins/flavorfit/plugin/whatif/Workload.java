package io.jenkins.plugins.flavorfit.plugin.whatif;

import io.jenkins.plugins.flavorfit.FlavorfitCloud;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import io.jenkins.plugins.flavorfit.plugin.record.BuildRecord;
import io.jenkins.plugins.flavorfit.plugin.record.Needs;
import io.jenkins.plugins.flavorfit.plugin.record.RecordedBuild;
import io.jenkins.plugins.flavorfit.plugin.record.Work;
import io.jenkins.plugins.flavorfit.replay.input.Source;
import io.jenkins.plugins.flavorfit.replay.input.Trace;
import io.jenkins.plugins.flavorfit.replay.input.TraceJob;
import io.jenkins.plugins.flavorfit.replay.input.Traces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The builds to replay. They are read when the replay's turn comes. */
@Restricted(NoExternalUse.class)
public interface Workload {
    int MAX_LINES = 200_000;
    long MAX_BYTES = 32 * Size.MIB;

    String name();

    Trace read(FlavorfitCloud cloud) throws IOException;

    /** Called once, when the replay has ended in whichever way. */
    default void discard() throws IOException {}

    /** A trace in any format that we read. */
    record Given(String name, Source.Opener opener) implements Workload {
        @Override
        public Trace read(FlavorfitCloud cloud) {
            return Traces.read(new Source(name, opener, MAX_LINES, MAX_BYTES), Traces.Purpose.REPLAY);
        }
    }

    /** The same, in a temporary file. */
    record Uploaded(String name, Path file) implements Workload {
        @Override
        public Trace read(FlavorfitCloud cloud) {
            return new Given(name, Source.of(file).opener()).read(cloud);
        }

        @Override
        public void discard() throws IOException {
            Files.deleteIfExists(file);
        }
    }

    /** This controller's own builds. One that flavorfit did not place asks for what the cloud would give it now. */
    record Recorded() implements Workload {
        @Override
        public String name() {
            return "the build record";
        }

        @Override
        public Trace read(FlavorfitCloud cloud) throws IOException {
            List<RecordedBuild> all = BuildRecord.get().files().read();
            if (all.isEmpty()) {
                throw new BadInputException("no build has been recorded yet; run some, or give a trace");
            }
            List<RecordedBuild> builds = all.subList(Math.max(0, all.size() - MAX_LINES), all.size());
            long first = builds.get(0).stay().submittedAt();
            Map<Work, Needs> needsNow = new HashMap<>();
            List<TraceJob> jobs = new ArrayList<>();
            for (RecordedBuild build : builds) {
                Work work = build.work();
                Needs now = needsNow.computeIfAbsent(
                        new Work("", work.job(), work.name(), work.label()), kind -> Needs.of(kind, List.of(cloud)));
                Needs needs = build.placed() ? build.needs() : now;
                Job job = new Job(
                        work.id(),
                        work.name(),
                        build.stay().submittedAt() - first,
                        needs.demand(),
                        needs.walltimeMillis(),
                        now.scope(),
                        List.of());
                jobs.add(new TraceJob(job, build.stay().runtimeMillis(), "", work.label()));
            }
            long older = (long) all.size() - builds.size();
            long unplaced = builds.stream().filter(build -> !build.placed()).count();
            return new Trace(
                    name(),
                    "CSV",
                    jobs,
                    older == 0 ? Map.of() : Map.of("a replay takes the newest builds only", older),
                    unplaced == 0
                            ? Map.of()
                            : Map.of(
                                    "the demand is what the cloud would give it now, its default unless one is stated",
                                    unplaced));
        }
    }
}
