package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.spend.SpendBook;
import io.jenkins.plugins.flavorfit.plugin.builds.PlacementsAction;
import io.jenkins.plugins.flavorfit.plugin.runtime.CloudRuntime;
import io.jenkins.plugins.flavorfit.plugin.runtime.Runtimes;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.jvnet.hudson.test.JenkinsSessionRule;

/** A build that runs through a kill pays for all of that time, on its own page as on the cloud's. */
public class SpendRestartTest {
    @Rule
    public final JenkinsSessionRule sessions = new JenkinsSessionRule();

    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();

    private Path file;
    private String atKill;
    private double idleAtKill;
    private long heldFrom;

    @Test
    public void theTimeSinceTheLastSaveGoesToTheBuild() throws Throwable {
        Path done = folder.getRoot().toPath().resolve("done");
        sessions.then(jenkins -> {
            CloudRuntime runtime = Runtimes.get().of(Rig.addLocalCloud(local -> {}));
            Rig.agentOf(Rig.start(Rig.pipeline("running", Rig.holdUntil("linux && cores=1", done))));
            heldFrom = System.currentTimeMillis();
            file = runtime.home().folder().resolve("spend.json");
            Rig.eventually().until(() -> Files.readString(file).contains("\"payer\":\"running\""));
            atKill = Files.readString(file);
            idleAtKill = Rig.hoursOf(cloud(), SpendBook.NOBODY);
        });
        // A kill loses what an orderly stop saves.
        Files.writeString(file, atKill);
        sessions.then(jenkins -> {
            WorkflowRun run = jenkins.jenkins
                    .getItemByFullName("running", WorkflowJob.class)
                    .getLastBuild();
            Rig.awaitLog(run, "Ready to run");
            Rig.eventually()
                    .until(() ->
                            !Runtimes.get().of(cloud()).snapshot().machines().isEmpty());
            assertThat(Rig.hoursOf(cloud(), SpendBook.NOBODY)).isCloseTo(idleAtKill, within(1e-12));
            double heldHours = (double) (System.currentTimeMillis() - heldFrom) / Durations.HOUR;
            Files.createFile(done);
            jenkins.assertBuildStatusSuccess(jenkins.waitForCompletion(run));

            Rig.eventually().untilAsserted(() -> assertThat(run.getAction(PlacementsAction.class)
                            .getPlacements()
                            .get(0)
                            .getMachineHours())
                    .isGreaterThanOrEqualTo(heldHours)
                    .isCloseTo(Rig.hoursOf(cloud(), "running"), within(1e-12)));
        });
    }

    private static FlavorfitCloud cloud() {
        return FlavorfitCloud.configured().get(0);
    }
}
