package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.jenkins.plugins.flavorfit.engine.model.Machine;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.plugin.builds.PlacementsAction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import jenkins.model.Jenkins;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.RealJenkinsRule;

/** A Jenkins process that is killed with SIGKILL, on real OpenStack. Needs {@code src/labs/openstack-lab up}. */
public class OpenStackCrashLabTest {
    private static final String WHOLE_SERVER = "linux && cores=4 && mem=14GB";

    @Rule
    public final RealJenkinsRule process = Rig.process();

    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();

    @Test
    public void buildsResumeAndNothingIsLeft() throws Throwable {
        String name = "kill" + Long.toHexString(System.currentTimeMillis());
        // The agents run as the lab's user.
        assertThat(folder.getRoot().setExecutable(true, false)).isTrue();
        String done = folder.getRoot() + "/done";

        process.startJenkins();
        inJenkins(jenkins -> runOneBuildAndLaunchForAnother(name, done));
        process.stopJenkinsForcibly();
        assertThat(allocated(name))
                .as("at least one machine's four things, and another's three")
                .hasSizeGreaterThanOrEqualTo(7);

        process.startJenkins();
        inJenkins(jenkins -> awaitSecondMachine(machine -> !"no-server".equals(machine.providerId())));
        process.stopJenkinsForcibly();

        process.startJenkins();
        inJenkins(jenkins -> finish(jenkins, done));
        process.stopJenkins();
        assertThat(allocated(name)).isEmpty();
    }

    private void inJenkins(RealJenkinsRule.Step step) throws Throwable {
        process.runRemotely(step);
    }

    /** Returns when the second machine has its volume, port and floating IP, which is before it has a server. */
    private static void runOneBuildAndLaunchForAnother(String name, String done) throws Exception {
        OpenStackCloud cloud = OpenStackLab.cloud(name);
        cloud.setMaxMachines(2);
        cloud.setMaxIdle("3s");
        cloud.getTemplates().get(0).setBootFromVolume(true);
        cloud.getTemplates().get(0).setFloatingNetwork("public");
        Jenkins.get().setQuietPeriod(0);
        Jenkins.get().clouds.add(cloud);
        Jenkins.get().save();
        Rig.agentOf(Rig.start(Rig.pipeline("first", Rig.holdUntil(WHOLE_SERVER, Path.of(done)))));
        Rig.start(Rig.pipeline("second", Rig.holdUntil(WHOLE_SERVER, Path.of(done))));
        awaitSecondMachine(machine -> true);
    }

    private static void awaitSecondMachine(Predicate<Machine> condition) throws IOException {
        String first = Rig.agentOf(run("first"));
        Rig.eventually().until(() -> Rig.machines(FlavorfitCloud.configured().get(0)).stream()
                .anyMatch(machine ->
                        !machine.id().equals(first) && machine.providerId() != null && condition.test(machine)));
    }

    private static void finish(JenkinsRule jenkins, String done) throws Exception {
        FlavorfitCloud cloud = FlavorfitCloud.configured().get(0);

        String first = Rig.agentOf(run("first"));
        assertThat(Rig.agentOf(run("second"))).isNotEqualTo(first);
        WorkflowRun small =
                Rig.start(Rig.pipeline("small", Rig.holdUntil("linux && cores=1 && mem=1GB", Path.of(done))));
        Rig.awaitLog(small, "[flavorfit] Waiting for");
        assertThat(Rig.machines(cloud))
                .hasSize(2)
                .allMatch(machine -> machine.free().cores() == 0);
        jenkins.assertLogNotContains("holding", small);

        // The second run started once the first had its agent.
        long heldMillis = System.currentTimeMillis() - run("second").getStartTimeInMillis();
        Files.createFile(Path.of(done));
        for (WorkflowRun run : List.of(run("first"), run("second"), small)) {
            jenkins.assertBuildStatusSuccess(jenkins.waitForCompletion(run));
        }
        jenkins.assertLogContains("Resuming build", run("first"));
        Rig.eventually()
                .until(() -> Rig.machines(cloud).isEmpty()
                        && Jenkins.get().getNodes().isEmpty());
        assertChargedThroughout(cloud, run("first"), heldMillis);
    }

    /** Also for the time in which Jenkins was down, and on the build's page as on the cloud's. */
    private static void assertChargedThroughout(FlavorfitCloud cloud, WorkflowRun run, long heldMillis) {
        double booked = Rig.hoursOf(cloud, run.getParent().getFullName());
        assertThat(run.getAction(PlacementsAction.class).getPlacements().get(0).getMachineHours())
                .isCloseTo(booked, within(1e-12))
                .isGreaterThan((double) heldMillis / Durations.HOUR);
    }

    private static WorkflowRun run(String job) {
        return Jenkins.get().getItemByFullName(job, WorkflowJob.class).getLastBuild();
    }

    private static List<String> allocated(String cloud) throws Exception {
        List<String> all = new ArrayList<>();
        for (String listing : List.of(
                "server list -n -c Name",
                "volume list -c Name",
                "port list -c Name",
                "floating ip list --long -c Description")) {
            OpenStackLab.list(listing).stream()
                    .filter(line -> line.contains(cloud + "-"))
                    .forEach(line -> all.add(listing + ": " + line));
        }
        return all;
    }
}
