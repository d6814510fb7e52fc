package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.FreeStyleBuild;
import hudson.model.FreeStyleProject;
import hudson.model.Node;
import hudson.model.Queue;
import hudson.model.Result;
import hudson.model.queue.CauseOfBlockage;
import hudson.model.queue.QueueTaskDispatcher;
import hudson.model.queue.QueueTaskFuture;
import hudson.slaves.OfflineCause;
import hudson.tasks.BuildTrigger;
import io.jenkins.plugins.flavorfit.plugin.agent.AgentGate;
import io.jenkins.plugins.flavorfit.plugin.agent.SandboxAgent;
import java.time.Duration;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.After;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Test;
import org.jvnet.hudson.test.JenkinsRule;

/** What happens between a build's getting a sandbox and its start there. Needs {@code src/labs/guest-lab up}. */
public class AdmissionGuestTest {
    @ClassRule
    public static final JenkinsRule JENKINS = new LeakCheckedRule();

    private static SandboxGuest guest;

    /** While it is registered, no build starts. */
    private final QueueTaskDispatcher gate = new QueueTaskDispatcher() {
        @Override
        public CauseOfBlockage canTake(Node node, Queue.BuildableItem item) {
            return AgentGate.NOT_READY;
        }
    };

    static {
        JENKINS.timeout = 0;
    }

    @BeforeClass
    public static void boot() throws Exception {
        guest = SandboxGuest.boot("admission", Connection.SSH);
    }

    @After
    public void nothingStays() throws Exception {
        QueueTaskDispatcher.all().remove(gate);
        guest.awaitOnlyASpare();
    }

    private static void awaitReadySandbox() {
        GuestLab.eventually()
                .until(() -> SandboxAgent.in(guest.machineId()).stream().anyMatch(SandboxAgent::isReady));
    }

    /** Its first sandbox has its volume by then, and the second must wait for that. */
    @Test
    public void aBuildThatComesToAskForLessMovesToAnotherSandbox() throws Exception {
        FlavorfitCloud cloud = FlavorfitCloud.configured().get(0);
        QueueTaskDispatcher.all().add(0, gate);
        cloud.setDefaultDemand("cores=1 mem=400MiB");
        JENKINS.jenkins.save();
        WorkflowRun run = Rig.start(
                Rig.pipeline("resized", "node('linux && cores=1') { echo \"has ${env.FLAVORFIT_MEMORY_MIB}\" }"));
        awaitReadySandbox();
        cloud.setDefaultDemand("cores=1 mem=300MiB");
        JENKINS.jenkins.save();
        GuestLab.eventually().until(() -> SandboxAgent.in(guest.machineId()).stream()
                .noneMatch(one -> one.tenancy() != null
                        && one.tenancy().build("").needs().memory().toMib() > 500));
        QueueTaskDispatcher.all().remove(gate);

        assertThat(SandboxGuest.logOf(run, Result.SUCCESS))
                .contains("has 300", "Runs on " + guest.machineId())
                .doesNotContain("could not be started");
    }

    @Test
    public void aBuildThatComesToWaitForItsUpstreamLeavesItsRoomToThat() throws Exception {
        FreeStyleProject upstream = JENKINS.createFreeStyleProject("upstream");
        FreeStyleProject downstream = JENKINS.createFreeStyleProject("downstream");
        upstream.setAssignedLabel(JENKINS.jenkins.getLabel("linux && cores=2 && mem=300MiB"));
        downstream.setAssignedLabel(upstream.getAssignedLabel());
        upstream.getPublishersList().add(new BuildTrigger("downstream", false));
        downstream.setBlockBuildWhenUpstreamBuilding(true);
        JENKINS.jenkins.rebuildDependencyGraph();
        QueueTaskDispatcher.all().add(0, gate);
        QueueTaskFuture<FreeStyleBuild> later = downstream.scheduleBuild2(0);
        awaitReadySandbox();

        upstream.scheduleBuild2(0);
        GuestLab.eventually().until(() -> downstream.getQueueItem() instanceof Queue.BlockedItem);
        QueueTaskDispatcher.all().remove(gate);

        GuestLab.eventually().atMost(Duration.ofMinutes(8)).until(later::isDone);
        JENKINS.assertBuildStatusSuccess(upstream.getLastBuild());
        assertThat(SandboxGuest.logOf(later.get(), Result.SUCCESS)).contains("Its sandbox is");
    }

    @Test
    public void aSpareThatIsMarkedOfflineHoldsUpNoBuild() throws Exception {
        guest.awaitOnlyASpare();
        SandboxAgent spare = SandboxAgent.in(guest.machineId()).get(0);
        spare.toComputer().setTemporaryOfflineCause(new OfflineCause.ByCLI("by mistake"));

        WorkflowRun run = Rig.start(Rig.pipeline("job", "node('linux && cores=1 && mem=300MiB') { }"));

        assertThat(SandboxGuest.logOf(run, Result.SUCCESS))
                .contains("Its sandbox is")
                .doesNotContain(spare.getNodeName());
    }
}
