package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.Result;
import hudson.node_monitors.DiskSpaceMonitorDescriptor.DiskSpace;
import io.jenkins.plugins.flavorfit.plugin.builds.QueueItemState;
import io.jenkins.plugins.flavorfit.plugin.runtime.Runtimes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.jenkinsci.plugins.workflow.support.steps.input.InputAction;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.jvnet.hudson.test.JenkinsRule;

/** Pipelines whose node blocks nest, return or wait for a person, on machines of four cores. */
public class NestedBlocksTest extends SharedJenkins {
    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();

    private static LocalCloud addCloud(int cap) throws IOException {
        return Rig.addLocalCloud(cloud -> {
            cloud.setMaxMachines(cap);
            cloud.getTemplates().get(0).setIncludeFlavors("local.large");
        });
    }

    private static String until(Path file) {
        return "sh 'set +x; echo holding $NODE_NAME; until [ -e \"" + file + "\" ]; do sleep 0.2; done'";
    }

    @Test
    public void aBlockSharesTheRoomOfTheOneAroundItAndARunReturnsToItsWorkspace() throws Exception {
        LocalCloud cloud = addCloud(1);
        WorkflowRun run = Rig.start(
                Rig.pipeline(
                        "job",
                        """
def n
node('linux && cores=4') {
    n = env.NODE_NAME
    writeFile file: 'note', text: 'hello'
    node(n) { node("${n} && cores=2") { echo "inside on ${env.FLAVORFIT_CORES}" } }
    try { node("${n} && cores=5") { } } catch (e) { echo e.message }
}
sleep 4
node(n) { echo "back: ${readFile 'note'} on ${env.FLAVORFIT_CORES}" }
node("${n} && cores=1") { echo "again: ${readFile 'note'} on ${env.FLAVORFIT_CORES}" }
input 'Go on?'
node(n) { }
"""));
        Rig.awaitLog(run, "Go on?");
        Runtimes.get().of(cloud).drain(Rig.machines(cloud).get(0).id(), "a test");
        Rig.eventually().until(() -> Rig.machines(cloud).isEmpty());
        run.getAction(InputAction.class).getExecutions().get(0).doProceedEmpty();

        jenkins.assertBuildStatus(Result.FAILURE, jenkins.waitForCompletion(run));
        assertThat(JenkinsRule.getLog(run))
                .contains(
                        "inside on 4",
                        "shares the room of the block around it, which has only 4 cores",
                        "back: hello on 4",
                        "again: hello on 1",
                        "is gone. A run can return");
    }

    @Test
    public void roomThatIsReservedGoesToANestedBlockAndIsNotKeptBehindAnInput() throws Exception {
        addCloud(1);
        Path go = folder.getRoot().toPath().resolve("go");
        WorkflowRun nesting = Rig.start(Rig.pipeline(
                "c", "node('linux && cores=1') { " + until(go) + "; node('linux && cores=1') { }; input 'Go on?' }"));
        Rig.agentOf(nesting);
        WorkflowRun large = Rig.start(Rig.pipeline("b", "node('linux && cores=4') { }"));
        Rig.awaitLog(large, "room is being kept for it");
        Files.createFile(go);
        Rig.awaitLog(nesting, "Go on?");

        jenkins.buildAndAssertSuccess(Rig.pipeline("small", "node('linux && cores=3') { }"));
        nesting.getAction(InputAction.class).getExecutions().get(0).doProceedEmpty();
        jenkins.assertBuildStatusSuccess(jenkins.waitForCompletion(large));
    }

    @Test
    public void aNestedBlockAvoidsAMachineThatAMonitorHasTakenOffline() throws Exception {
        LocalCloud cloud = addCloud(1);
        Path go = folder.getRoot().toPath().resolve("go");
        WorkflowRun run = Rig.start(
                Rig.pipeline("job", "node('linux && cores=1') { " + until(go) + "; node('linux && cores=1') { } }"));
        String agent = Rig.agentOf(run);
        jenkins.jenkins.getComputer(agent).setTemporaryOfflineCause(new DiskSpace("/", 0));
        Rig.eventually().until(() -> !Rig.machines(cloud).get(0).isOpen());
        Files.createFile(go);
        Rig.awaitLog(run, "at its cap of 1 machine");
        assertThat(Rig.machines(cloud).get(0).tenants()).hasSize(1);

        cloud.setMaxMachines(2);
        jenkins.jenkins.save();
        Rig.eventually().until(() -> !run.isLogUpdated());
        jenkins.assertBuildStatusSuccess(run);
        Rig.eventually().until(() -> Rig.machines(cloud).stream()
                .noneMatch(one -> one.id().equals(agent)));
    }

    @Test
    public void aRunIsNotHeldBackForTheOneThatWaitsForIt() throws Exception {
        addCloud(2);
        String inner = "node('linux && cores=1') { }";
        WorkflowJob downstream = Rig.pipeline("downstream", "node('linux && cores=1') { " + inner + " }");
        WorkflowJob upstream = Rig.pipeline("upstream", "node('linux && cores=4') { node('linux && cores=4') { } }");
        jenkins.buildAndAssertSuccess(downstream);
        jenkins.buildAndAssertSuccess(upstream);

        jenkins.buildAndAssertSuccess(Rig.define(upstream, "node('linux && cores=4') { build 'downstream' }"));
    }

    @Test
    public void aBuildThatWaitsForAnotherRunsMachineFailsOnceThatHasGone() throws Exception {
        LocalCloud cloud = addCloud(1);
        Path go = folder.getRoot().toPath().resolve("go");
        String agent = Rig.agentOf(Rig.start(Rig.pipeline("holder", "node('linux && cores=4') { " + until(go) + " }")));
        WorkflowRun waiter = Rig.start(Rig.pipeline("waiter", "node('" + agent + "') { }"));
        Rig.eventually()
                .until(() -> Stream.of(jenkins.jenkins.getQueue().getItems()).anyMatch(item -> {
                    QueueItemState state = QueueItemState.find(item);
                    return state != null && !state.namesItsRunsAgent();
                }));
        Runtimes.get().of(cloud).drain(agent, "a test");
        Files.createFile(go);

        jenkins.assertBuildStatus(Result.FAILURE, jenkins.waitForCompletion(waiter));
        jenkins.assertLogContains("the agent " + agent + " is gone", waiter);
    }

    @Test
    public void theYoungestRunOfADeadlockFailsAndLaterRunsTakeTurns() throws Exception {
        LocalCloud cloud = addCloud(2);
        Path go = folder.getRoot().toPath().resolve("go");
        WorkflowJob job = Rig.pipeline(
                "job",
                "node('linux && cores=3') { " + until(go) + "; stage('test') { node('linux && cores=4') { } } }");
        WorkflowRun old = Rig.start(job);
        Rig.agentOf(old);
        WorkflowRun young = Rig.start(job);
        Rig.agentOf(young);
        Files.createFile(go);
        jenkins.assertBuildStatus(Result.FAILURE, jenkins.waitForCompletion(young));
        jenkins.assertLogContains("is in a deadlock, and its run is the youngest", young);
        jenkins.assertBuildStatusSuccess(jenkins.waitForCompletion(old));
        assertThat(Runtimes.get().of(cloud).decisions().failures().get(0).text())
                .contains("deadlock");

        Files.delete(go);
        WorkflowRun first = Rig.start(job);
        Rig.agentOf(first);
        WorkflowRun second = Rig.start(job);
        Rig.awaitLog(second, "its last run opened a node block inside this one");
        Files.createFile(go);
        jenkins.assertBuildStatusSuccess(jenkins.waitForCompletion(first));
        jenkins.assertBuildStatusSuccess(jenkins.waitForCompletion(second));
    }
}
