package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.hudson.plugins.folder.Folder;
import hudson.EnvVars;
import hudson.Launcher;
import hudson.model.AbstractBuild;
import hudson.model.BuildListener;
import hudson.model.FreeStyleBuild;
import hudson.model.FreeStyleProject;
import hudson.model.Node;
import hudson.model.Queue;
import hudson.model.Result;
import hudson.model.queue.CauseOfBlockage;
import hudson.model.queue.QueueTaskDispatcher;
import hudson.model.queue.QueueTaskFuture;
import io.jenkins.plugins.flavorfit.engine.model.Flavor;
import io.jenkins.plugins.flavorfit.engine.model.Machine;
import io.jenkins.plugins.flavorfit.engine.model.Overheads;
import io.jenkins.plugins.flavorfit.engine.model.Resources;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import io.jenkins.plugins.flavorfit.plugin.agent.AgentGate;
import io.jenkins.plugins.flavorfit.plugin.builds.QueueItemState;
import io.jenkins.plugins.flavorfit.plugin.queue.FlavorfitQueueTaskDispatcher;
import io.jenkins.plugins.flavorfit.providers.local.LocalProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.TestBuilder;

/** Builds share agents up to their room, and never beyond. */
public class PackingTest extends SharedJenkins {

    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();

    /** Jenkins asks the node and then the dispatchers, and a build may get its sandbox in between. */
    @Test
    public void aMachineRefusesABuildThatIsAdmittedElsewhereWhileJenkinsAsks() throws Exception {
        Rig.addLocalCloud(local -> {});
        List<CauseOfBlockage> answers = new CopyOnWriteArrayList<>();
        QueueTaskDispatcher between = new QueueTaskDispatcher() {
            @Override
            public CauseOfBlockage canTake(Node node, Queue.BuildableItem item) {
                QueueItemState.Reservation reservation = QueueItemState.reservationOf(item);
                if (reservation == null || !answers.isEmpty()) {
                    return null;
                }
                QueueItemState.of(item)
                        .admit(new QueueItemState.Admission(
                                "sandbox", reservation.request().build(), ""));
                CauseOfBlockage answer = new FlavorfitQueueTaskDispatcher().canTake(node, item);
                // The plugin soon takes it back, since there is no such node.
                if (QueueItemState.admissionOf(item) != null) {
                    answers.add(answer);
                }
                return AgentGate.NOT_READY;
            }
        };
        QueueTaskDispatcher.all().add(0, between);
        try {
            jenkins.buildAndAssertSuccess(Rig.pipeline("job", "node('linux && cores=1') { }"));
        } finally {
            QueueTaskDispatcher.all().remove(between);
        }
        assertThat(answers).isNotEmpty().containsOnly(AgentGate.NOT_READY);
    }

    @Test
    public void manyBuildsQueuedAtOnceNeverOverbookAnAgent() throws Exception {
        LocalCloud cloud = Rig.addLocalCloud(local -> local.setMaxMachines(2));
        Occupancy.reset();
        Random random = new Random(7);
        List<FreeStyleProject> jobs = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            FreeStyleProject job = jenkins.createFreeStyleProject();
            job.setAssignedLabel(jenkins.jenkins.getLabel(
                    "linux && cores=" + (1 + random.nextInt(4)) + " && mem=" + (1 + random.nextInt(14)) + "GiB"));
            job.getBuildersList().add(new Occupancy());
            jobs.add(job);
        }
        List<QueueTaskFuture<FreeStyleBuild>> builds = Queue.withLock((Callable<List<QueueTaskFuture<FreeStyleBuild>>>)
                () -> jobs.stream().map(job -> job.scheduleBuild2(0)).toList());
        for (QueueTaskFuture<FreeStyleBuild> build : builds) {
            jenkins.assertBuildStatusSuccess(build);
        }
        assertThat(Occupancy.mostAtOnce).isGreaterThan(2);
        assertThat(Rig.machines(cloud)).hasSizeLessThanOrEqualTo(2);
    }

    /** Keeps its own books, from what builds see, and fails a build that finds its flavor too small. */
    public static final class Occupancy extends TestBuilder {
        private static final Map<String, Resources> USED = new HashMap<>();
        private static int atOnce;
        static int mostAtOnce;

        static void reset() {
            USED.clear();
            mostAtOnce = 0;
        }

        @Override
        public boolean perform(AbstractBuild<?, ?> build, Launcher launcher, BuildListener listener)
                throws IOException, InterruptedException {
            EnvVars seen = build.getEnvironment(listener);
            Resources needs = new Resources(
                    Integer.parseInt(seen.get("FLAVORFIT_CORES")),
                    Long.parseLong(seen.get("FLAVORFIT_MEMORY_MIB")) * Size.MIB,
                    0,
                    0);
            Flavor flavor = LocalProvider.CATALOG.stream()
                    .filter(one -> build.getBuiltOn().getNodeDescription().startsWith(one.name() + " "))
                    .findFirst()
                    .orElseThrow();
            boolean fits;
            synchronized (USED) {
                fits = Overheads.DEFAULT
                        .usable(flavor)
                        .holds(USED.merge(build.getBuiltOnStr(), needs, Resources::plus));
                mostAtOnce = Math.max(mostAtOnce, ++atOnce);
            }
            Thread.sleep(1000);
            synchronized (USED) {
                USED.merge(build.getBuiltOnStr(), needs, Resources::minus);
                atOnce--;
            }
            return fits;
        }
    }

    @Test
    public void aBuildJoinsAnAgentWithRoomOnlyInItsScopeAndUnlessItIsExclusive() throws Exception {
        Rig.addLocalCloud(local -> local.setMaxMachines(1));
        Path done = folder.getRoot().toPath().resolve("done");
        WorkflowRun first = Rig.start(Rig.pipeline("first", Rig.holdUntil("linux && cores=2 && mem=9GB", done)));
        String agent = Rig.agentOf(first);
        WorkflowRun beside = Rig.start(Rig.pipeline("beside", Rig.holdUntil("linux && cores=1 && mem=1GB", done)));
        assertThat(Rig.agentOf(beside)).isEqualTo(agent);

        WorkflowJob inFolder = jenkins.createProject(Folder.class, "team").createProject(WorkflowJob.class, "job");
        WorkflowRun stranger = Rig.start(Rig.define(inFolder, Rig.holdUntil("linux && cores=1 && mem=1GB", done)));
        WorkflowRun alone = Rig.start(Rig.pipeline("alone", Rig.holdUntil("linux && mem=1GB && exclusive", done)));
        WorkflowRun large = Rig.start(Rig.pipeline("large", Rig.holdUntil("linux && mem=7GB", done)));
        for (WorkflowRun run : List.of(stranger, alone, large)) {
            Rig.awaitLog(run, "[flavorfit] Waiting for");
            jenkins.assertLogNotContains("holding", run);
        }
        Rig.awaitLog(stranger, "cap of 1 machine");

        Files.createFile(done);
        for (WorkflowRun run : List.of(first, beside, stranger, alone, large)) {
            jenkins.assertBuildStatusSuccess(jenkins.waitForCompletion(run));
        }
        assertThat(Rig.agentOf(stranger)).isNotEqualTo(agent);
    }

    @Test
    public void anUnusedMachineThatTwoScopesNameAtOnceServesOnlyOne() throws Exception {
        LocalCloud cloud = Rig.addLocalCloud(local -> {});
        cloud.getTemplates().get(0).setSpare("1 cores=4");
        jenkins.jenkins.save();
        Rig.eventually().until(() -> Rig.machines(cloud).stream().anyMatch(Machine::isIdle));
        String machine = Rig.machines(cloud).get(0).id();
        List<FreeStyleProject> jobs = new ArrayList<>();
        for (String team : List.of("shop", "bank")) {
            FreeStyleProject job =
                    jenkins.createProject(Folder.class, team).createProject(FreeStyleProject.class, "job");
            job.setAssignedLabel(jenkins.jenkins.getLabel(machine));
            jobs.add(job);
        }
        Queue.withLock(
                () -> jobs.forEach(job -> assertThat(job.scheduleBuild2(0)).isNotNull()));

        Rig.eventually().until(() -> jobs.stream().anyMatch(job -> job.getLastSuccessfulBuild() != null));
        Queue.getInstance().maintain();
        assertThat(Queue.getInstance().getItems())
                .singleElement()
                .extracting(Queue.Item::getWhy)
                .asString()
                .contains("is not for its job");
    }

    @Test
    public void aDryRunTellsEachOutcomeAndChangesNothing() throws Exception {
        LocalCloud cloud = Rig.addLocalCloud(local -> local.setMaxMachines(1));
        WorkflowJob dry = Rig.pipeline(
                "dry",
                """
                for (label in ['linux && cores=1 && mem=1GB', 'linux && cores=4 && mem=14GB', 'linux && mem=1TB']) {
                    def plan = dryRunPlacement(demands: [label])
                    echo "${label}: ${plan.placements[0].outcome} ${plan.placements[0].flavor} ${plan.pricePerHour}"
                }
                """);
        assertThat(JenkinsRule.getLog(jenkins.buildAndAssertSuccess(dry)))
                .contains("mem=14GB: launch local.large 0.14", "mem=1TB: never null 0.0", "the largest flavor");
        assertThat(Rig.machines(cloud)).isEmpty();

        Path done = folder.getRoot().toPath().resolve("done");
        WorkflowRun holder = Rig.start(Rig.pipeline("holder", Rig.holdUntil("linux && cores=2 && mem=9GB", done)));
        Rig.agentOf(holder);
        assertThat(JenkinsRule.getLog(jenkins.buildAndAssertSuccess(dry)))
                .contains("mem=1GB: fits local.large 0.0", "mem=14GB: wait");
        Files.createFile(done);
        jenkins.waitForCompletion(holder);

        WorkflowRun bad = jenkins.buildAndAssertStatus(Result.FAILURE, Rig.pipeline("bad", "dryRunPlacement 'mem=14'"));
        jenkins.assertLogContains("mem=14GB", bad);
    }
}
