package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.flavorfit.engine.control.Controller;
import io.jenkins.plugins.flavorfit.engine.learn.RunLengths;
import io.jenkins.plugins.flavorfit.engine.plan.Machine;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitAgent;
import io.jenkins.plugins.flavorfit.plugin.runtime.Runtimes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Level;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.jvnet.hudson.test.JenkinsSessionRule;
import org.jvnet.hudson.test.LoggerRule;

/** What runs or waits at a restart carries on. */
public class RestartTest {
    @Rule
    public final JenkinsSessionRule sessions = new JenkinsSessionRule();

    @Rule
    public final LoggerRule log = new LoggerRule();

    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();

    @Test
    public void aPipelineResumesWithItsRoomStillHeld() throws Throwable {
        Path done = folder.getRoot().toPath().resolve("done");
        String script = Rig.holdUntil("linux && cores=4 && mem=14GB", done);
        sessions.then(jenkins -> {
            Rig.addLocalCloud(local -> local.setMaxMachines(1));
            Rig.agentOf(Rig.start(Rig.pipeline("running", script)));
            Rig.awaitLog(Rig.start(Rig.pipeline("waiting", script)), "[flavorfit] Waiting for");
        });
        sessions.then(jenkins -> {
            FlavorfitCloud cloud = FlavorfitCloud.configured().get(0);
            WorkflowRun running = jenkins.jenkins
                    .getItemByFullName("running", WorkflowJob.class)
                    .getLastBuild();
            WorkflowRun waiting = jenkins.jenkins
                    .getItemByFullName("waiting", WorkflowJob.class)
                    .getLastBuild();
            Rig.awaitLog(running, "Ready to run");
            Rig.eventually().until(() -> Rig.ask(cloud, Controller::waiting).stream()
                    .anyMatch(entry -> entry.reason() != null));
            assertThat(Rig.machines(cloud))
                    .singleElement()
                    .satisfies(machine -> assertThat(machine.free().cores()).isZero());
            jenkins.assertLogNotContains("holding", waiting);

            Files.createFile(done);
            jenkins.assertBuildStatusSuccess(jenkins.waitForCompletion(running));
            jenkins.assertBuildStatusSuccess(jenkins.waitForCompletion(waiting));
        });
    }

    @Test
    public void theRuntimeOfEachBlockIsRemembered() throws Throwable {
        sessions.then(jenkins -> {
            LocalCloud cloud = Rig.addLocalCloud(local -> local.setMaxIdle("0s"));
            jenkins.buildAndAssertSuccess(Rig.pipeline(
                    "job", "parallel quick: { node('cores=1') {} }, slow: { node('cores=1') { sleep 3 } }"));
            Rig.eventually().until(() -> Rig.machines(cloud).isEmpty());
        });
        sessions.then(jenkins -> {
            Map<String, List<RunLengths.Run>> runs = Rig.ask(
                            FlavorfitCloud.configured().get(0), Controller::runtimes)
                    .runs();

            assertThat(runs).containsOnlyKeys("job | quick", "job | slow");
            assertThat(runs.get("job | slow").get(0).millis()).isGreaterThanOrEqualTo(3000);
        });
    }

    @Test
    public void aCopyUnderAnotherUrlLeavesTheOriginalsMachinesAlone() throws Throwable {
        AtomicReference<Path> machine = new AtomicReference<>();
        sessions.then(jenkins -> {
            LocalCloud cloud =
                    Rig.addLocalCloud(local -> local.getTemplates().get(0).setMinMachines(1));
            Rig.eventually().until(() -> Rig.machines(cloud).stream().anyMatch(Machine::isIdle));
            machine.set(Path.of(Rig.machines(cloud).get(0).address()));
            cloud.getTemplates().get(0).setMinMachines(0);
            jenkins.jenkins.save();
        });
        Path owner = machine.get().getParent().resolveSibling("owner.xml");
        Path original = Files.move(owner.getParent(), owner.getParent().resolveSibling("demo-of-the-original"));
        Files.writeString(
                original.resolve("owner.xml"),
                Files.readString(original.resolve("owner.xml"))
                        .replaceFirst("<controller>[^<]*", "<controller>https://ci.example.org/"));
        log.record(Runtimes.class, Level.WARNING).capture(10);

        sessions.then(jenkins -> {
            FlavorfitCloud cloud = FlavorfitCloud.configured().get(0);
            Rig.eventually().until(() -> Rig.ask(cloud, Controller::hasHeardFromCloud));

            assertThat(Rig.machines(cloud)).isEmpty();
            assertThat(original.resolve("machines").resolve(machine.get().getFileName()))
                    .exists();
            assertThat(log.getMessages())
                    .anyMatch(line -> line.contains("belong to the Jenkins at https://ci.example.org/"));
        });
    }

    @Test
    public void aRemovedCloudLetsItsBuildsEndAndThenReleasesItsMachines() throws Throwable {
        Path done = folder.getRoot().toPath().resolve("done");
        sessions.then(jenkins -> {
            Rig.addLocalCloud(local -> {});
            WorkflowRun run = Rig.start(Rig.pipeline("running", Rig.holdUntil("linux && cores=1", done)));
            Path machine = Path.of(FlavorfitAgent.named(Rig.agentOf(run)).getRemoteFS());
            jenkins.jenkins.clouds.clear();
            Rig.eventually().until(() -> Runtimes.get().serving().isEmpty());
            Files.createFile(done);
            jenkins.assertBuildStatusSuccess(jenkins.waitForCompletion(run));
            Rig.eventually()
                    .until(() ->
                            Files.notExists(machine) && FlavorfitAgent.all().isEmpty());
        });
    }
}
