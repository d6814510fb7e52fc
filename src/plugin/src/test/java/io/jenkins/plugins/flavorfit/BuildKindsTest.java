package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.matrix.Axis;
import hudson.matrix.AxisList;
import hudson.matrix.LabelExpAxis;
import hudson.matrix.MatrixBuild;
import hudson.matrix.MatrixProject;
import hudson.matrix.TextAxis;
import hudson.model.FreeStyleBuild;
import hudson.model.FreeStyleProject;
import hudson.model.Node;
import hudson.model.Queue;
import hudson.model.queue.QueueTaskFuture;
import hudson.slaves.DumbSlave;
import hudson.tasks.Shell;
import io.jenkins.plugins.flavorfit.engine.fleet.FleetReconciler;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitAgent;
import io.jenkins.plugins.flavorfit.plugin.queue.IdleAgents;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Calendar;
import java.util.List;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.Test;
import org.jvnet.hudson.test.JenkinsRule;

/** Each kind of job states its needs, gets an agent, and is told why. */
public class BuildKindsTest extends SharedJenkins {

    @Test
    public void freestyleScriptedAndDeclarativeBuildsGetWhatTheyAsk() throws Exception {
        LocalCloud cloud = Rig.addLocalCloud(local -> local.setMaxIdle("10s"));
        String show = "echo got $FLAVORFIT_CORES/$FLAVORFIT_MEMORY_MIB";

        FreeStyleProject freestyle = jenkins.createFreeStyleProject();
        freestyle.setAssignedLabel(jenkins.jenkins.getLabel("linux && cores=4 && mem=14GB && disk=50GB"));
        freestyle.getBuildersList().add(new Shell(show));
        assertThat(JenkinsRule.getLog(jenkins.buildAndAssertSuccess(freestyle)))
                .contains("Needs 4 cores (from the label), 14 GB of memory (from the label), 50 GB of disk")
                .contains("flavor local.large", "local.large is the cheapest flavor", "got 4/13351");

        WorkflowJob scripted = Rig.pipeline("scripted", "node('linux && mem=3GiB') { sh '" + show + "' }");
        assertThat(JenkinsRule.getLog(jenkins.buildAndAssertSuccess(scripted)))
                .contains("Needs 1 core (the default of cloud demo), 3 GiB of memory (from the label)")
                .contains("Runs on demo-", "got 1/3072");

        WorkflowJob declarative = Rig.pipeline(
                "declarative",
                "pipeline { agent { label 'cores=2 && linux' }; stages { stage('s') { steps { sh '" + show
                        + "' } } } }");
        assertThat(JenkinsRule.getLog(jenkins.buildAndAssertSuccess(declarative)))
                .contains("got 2/2048");

        WorkflowJob plain = Rig.pipeline("plain", "node('linux') { sh '" + show + "' }");
        assertThat(JenkinsRule.getLog(jenkins.buildAndAssertSuccess(plain)))
                .contains("2 GiB of memory (the default of cloud demo)", "got 1/2048");

        Rig.eventually()
                .until(() ->
                        Rig.machines(cloud).isEmpty() && FlavorfitAgent.all().isEmpty());
    }

    @Test
    public void aMatrixParentThatFillsTheCapNeverWaitsForEver() throws Exception {
        Rig.addLocalCloud(local -> {
            local.setMaxMachines(1);
            local.getTemplates().get(0).setMaxBuilds(2);
        });

        FreeStyleProject small = jenkins.createFreeStyleProject();
        small.setAssignedLabel(jenkins.jenkins.getLabel("linux"));
        String tooSmall = jenkins.buildAndAssertSuccess(small).getBuiltOnStr();

        MatrixProject sized = matrix("sized", new TextAxis("n", "1", "2", "3"));
        sized.addProperty(new JobRequirements("cores=4"));
        QueueTaskFuture<MatrixBuild> future = sized.scheduleBuild2(0);
        Rig.eventually().until(future::isDone);
        MatrixBuild parent = jenkins.assertBuildStatusSuccess(future);
        assertThat(parent.getBuiltOnStr()).isNotEqualTo(tooSmall);
        assertThat(parent.getRuns())
                .hasSize(3)
                .allMatch(run -> run.getBuiltOnStr().equals(parent.getBuiltOnStr()))
                .anySatisfy(run -> jenkins.assertLogContains("beside its parent build", run));

        MatrixBuild outgrown = matrix("outgrown", new LabelExpAxis("size", List.of("linux&&cores=4")))
                .scheduleBuild2(0)
                .waitForStart();
        Rig.awaitLog(outgrown, "flavorfit cannot run this build: in cloud demo it cannot run beside its parent build");
        jenkins.assertLogContains("cap of 1 machine", outgrown);
    }

    @Test
    public void aMatrixParentRunsOnAMachineThatServesOneBuild() throws Exception {
        Rig.addLocalCloud(local -> local.getTemplates().get(0).setMaxBuilds(1));

        MatrixProject job = matrix("single", new TextAxis("n", "1"));
        job.addProperty(new JobRequirements("cores=1"));

        MatrixBuild parent = jenkins.buildAndAssertSuccess(job);

        assertThat(parent.getRuns().get(0).getBuiltOnStr()).isNotEqualTo(parent.getBuiltOnStr());
    }

    @Test
    public void aMatrixParentKeepsOffAMachineThatIsClosedForItsRelease() throws Exception {
        Rig.addLocalCloud(local -> local.setMaxIdle("10m"));
        MatrixProject job = matrix("late", new TextAxis("n", "1"));
        FlavorfitAgent agent =
                (FlavorfitAgent) jenkins.buildAndAssertSuccess(job).getBuiltOn();
        Queue.BuildableItem next =
                new Queue.BuildableItem(new Queue.WaitingItem(Calendar.getInstance(), job, List.of()));
        assertThat(agent.canTake(next)).isNull();

        Rig.eventually().until(() -> IdleAgents.closeIfIdle(agent.machineId()));
        assertThat(agent.canTake(next)).isNotNull();
    }

    private MatrixProject matrix(String name, Axis axis) throws Exception {
        MatrixProject job = jenkins.createProject(MatrixProject.class, name);
        job.setAxes(new AxisList(axis));
        job.setAssignedLabel(jenkins.jenkins.getLabel("linux"));
        return job;
    }

    @Test
    public void jobsThatDoNotConcernUsAreUntouched() throws Exception {
        LocalCloud cloud = Rig.addLocalCloud(local -> {});
        jenkins.jenkins.setNumExecutors(1);
        DumbSlave other = jenkins.createOnlineSlave(jenkins.jenkins.getLabel("linux"));
        other.setLabelString("linux exclusive arch=arm64");
        other.setMode(Node.Mode.EXCLUSIVE);
        jenkins.jenkins.updateNode(other);

        for (String label : List.of("linux", "exclusive", "linux && arch=arm64")) {
            FreeStyleProject job = jenkins.createFreeStyleProject();
            job.setAssignedLabel(jenkins.jenkins.getLabel(label));
            FreeStyleBuild build = jenkins.buildAndAssertSuccess(job);
            assertThat(build.getBuiltOnStr()).isEqualTo(other.getNodeName());
            assertThat(JenkinsRule.getLog(build)).doesNotContain("[flavorfit]");
            Rig.eventually().until(other.toComputer()::isIdle);
        }
        assertThat(jenkins.buildAndAssertSuccess(jenkins.createFreeStyleProject())
                        .getBuiltOnStr())
                .isEmpty();
        assertThat(Rig.machines(cloud)).isEmpty();
    }

    @Test
    public void unlabelledBuildsAreOursOnlyIfTheCloudOptsIn() throws Exception {
        LocalCloud reluctant = Rig.addLocalCloud(local -> {});
        FreeStyleProject job = jenkins.createFreeStyleProject();
        // Jenkins ties a job that is made before any agent to the controller.
        job.setAssignedLabel(null);
        QueueTaskFuture<FreeStyleBuild> build = job.scheduleBuild2(0);
        Rig.eventually().until(() -> String.valueOf(job.getQueueItem().getWhy()).contains("set takeUnlabelled"));
        assertThat(Rig.ask(reluctant, FleetReconciler::waiting)).isEmpty();
        assertThat(Rig.machines(reluctant)).isEmpty();

        LocalCloud willing = Rig.localCloud("demo", "linux");
        willing.setTakeUnlabelled(true);
        jenkins.jenkins.clouds.replace(reluctant, willing);
        assertThat(jenkins.assertBuildStatusSuccess(build).getBuiltOnStr()).startsWith("demo-");
    }

    @Test
    public void aBuildThatWaitedBeforeThereWasACloudRuns() throws Exception {
        WorkflowRun early = Rig.start(Rig.pipeline("early", "node('linux && cores=2') {}"));
        Rig.eventually().until(() -> !Queue.getInstance().getBuildableItems().isEmpty());

        Rig.addLocalCloud(local -> {});

        jenkins.assertLogContains(
                "Needs 2 cores (from the label)", jenkins.assertBuildStatusSuccess(jenkins.waitForCompletion(early)));
    }

    @Test
    public void theDemoHomeWorks() throws Exception {
        Rig.configure(Files.readString(Rig.ROOT.resolve("work/jenkins.yaml")));
        assertThat(runDemo("dry-run")).contains("would get a new machine, flavor local.large", "can never run");
        assertThat(runDemo("mixed-builds")).contains("2 cores, 6675 MiB", "1 cores, 2048 MiB");
    }

    private String runDemo(String name) throws Exception {
        try (InputStream xml = Files.newInputStream(Rig.ROOT.resolve("work/jobs/" + name + "/config.xml"))) {
            return JenkinsRule.getLog(
                    jenkins.buildAndAssertSuccess((WorkflowJob) jenkins.jenkins.createProjectFromXML(name, xml)));
        }
    }
}
