package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.FreeStyleProject;
import hudson.model.Queue;
import hudson.model.Result;
import hudson.model.labels.LabelExpression;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitAgent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.JenkinsSessionRule;

/** Parallel branches that name a group start together, or fail with the cause. */
public class GroupsOfBranchesTest {
    private static final String WHOLE = "cores=4 && mem=14GB";

    @Rule
    public final JenkinsSessionRule sessions = new JenkinsSessionRule();

    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();

    private static void addClouds(JenkinsRule jenkins) throws IOException {
        jenkins.jenkins.setNumExecutors(0);
        for (String name : List.of("east", "west")) {
            LocalCloud cloud = Rig.localCloud(name, "linux " + name);
            cloud.setMaxMachines(1);
            cloud.getTemplates().get(0).setIncludeFlavors("local.large");
            jenkins.jenkins.clouds.add(cloud);
        }
    }

    private static WorkflowRun lastRun(JenkinsRule jenkins, String job) {
        return jenkins.jenkins.getItemByFullName(job, WorkflowJob.class).getLastBuild();
    }

    @Test
    public void oneHoldsAndOneYieldsAcrossARestartWhileUngroupedBranchesStartApart() throws Throwable {
        Path done = folder.getRoot().toPath().resolve("done");
        String pair =
                "parallel db: { node('east && cores=1%s') { echo 'db is up' } }, app: { node('west && cores=1%<s') { echo 'app is up' } }";
        String declarative =
                """
                pipeline { agent none; stages { stage('both') { parallel {
                  stage('db') { agent { label 'east && cores=3 && group=itest' }; steps { echo 'db is up' } }
                  stage('app') { agent { label 'west && cores=1 && group=itest' }; steps { echo 'app is up' } }
                } } } }""";
        sessions.then(jenkins -> {
            addClouds(jenkins);
            Rig.agentOf(Rig.start(Rig.pipeline("busy", Rig.holdUntil("west && " + WHOLE, done))));
            WorkflowRun apart = Rig.start(Rig.pipeline("apart", pair.formatted("")));
            Rig.awaitLog(apart, "db is up");
            jenkins.assertLogNotContains("app is up", apart);

            WorkflowRun holds = Rig.start(
                    Rig.pipeline("holds", "for (int i = 0; i < 2; i++) { " + pair.formatted(" && group=itest") + " }"));
            Rig.awaitLog(holds, "in group itest it holds, as its mate is not ready");
            WorkflowRun yields = Rig.start(Rig.pipeline("yields", declarative));
            Rig.awaitLog(
                    yields,
                    "in group itest it yields, as more than 60% of the capacity would be held: others may run until there is room for 'app'");
        });
        sessions.then(jenkins -> {
            Rig.eventually()
                    .untilAsserted(() -> assertThat(jenkins.jenkins.getQueue().getItems())
                            .extracting(Queue.Item::getWhy)
                            .anyMatch(why -> why != null && why.matches(".*it holds.* waits on east-\\w+ for 'app'")));
            assertThat(jenkins.createWebClient()
                            .goTo("cloud/east/api/json", "application/json")
                            .getWebResponse()
                            .getContentAsString())
                    .contains("in group itest it holds");
            jenkins.assertLogNotContains("is up", lastRun(jenkins, "holds"));
            jenkins.assertLogNotContains("is up", lastRun(jenkins, "yields"));

            Files.createFile(done);
            for (String job : List.of("busy", "apart", "holds", "yields")) {
                jenkins.assertBuildStatusSuccess(jenkins.waitForCompletion(lastRun(jenkins, job)));
            }
            assertThat(JenkinsRule.getLog(lastRun(jenkins, "holds"))
                            .lines()
                            .filter(line -> line.contains("it starts together with")))
                    .hasSize(4);
            removeClouds(jenkins);
        });
    }

    @Test
    public void aGroupThatCannotStartSaysWhyAndOneThatNeedsBothCloudsGetsThem() throws Throwable {
        String script =
                """
                def attempt(name, Closure branches) {
                  try { branches(); echo "$name started" } catch (e) { echo "$name failed" }
                }
                def member(label) { return { try { node(label) {} } catch (e) { echo "because ${e.message}"; throw e } } }
                def pair(name, a, b) { attempt(name) { parallel a: member(a), b: member(b) } }
                pair('malformed', 'group=', 'group=g && members=1')
                pair('counts', 'group=g', 'group=g && members=3')
                pair('refused', 'group=g && mem=4', 'group=g')
                pair('caps', 'east && WHOLE && group=g', 'east && WHOLE && group=g')
                pair('spread', 'linux && WHOLE && group=g', 'linux && WHOLE && group=g')
                node('east && cores=1') { pair('nested', 'east && WHOLE && group=g', 'west && group=g') }
                attempt('serial', member('group=g'))
                pair('aborted', 'group=h && members=3', 'group=h && members=3')
                """
                        .replace("WHOLE", WHOLE);
        sessions.then(jenkins -> {
            addClouds(jenkins);
            LocalCloud hasty = Rig.localCloud("hasty", "hasty");
            hasty.setMateTimeout("1s");
            jenkins.jenkins.clouds.add(hasty);
            WorkflowRun run = Rig.start(Rig.pipeline("faults", script));
            WorkflowRun lonely =
                    Rig.start(Rig.pipeline("lonely", "parallel a: { node('hasty && group=g') {} }, b: {}"));

            FreeStyleProject freestyle = jenkins.createFreeStyleProject();
            freestyle.setAssignedLabel(jenkins.jenkins.getLabel("linux && group=g"));
            assertThat(LabelExpression.validate("linux && group=g", freestyle).getMessage())
                    .contains("parallel step can be in a group");
            freestyle.scheduleBuild2(0);
            Rig.eventually().until(() -> String.valueOf(freestyle.getQueueItem().getWhy())
                    .contains("parallel step can be in a group"));
            jenkins.jenkins.getQueue().cancel(freestyle);

            jenkins.assertBuildStatus(Result.FAILURE, jenkins.waitForCompletion(lonely));
            jenkins.assertLogContains("group g cannot start: 'a' waited 1 s in vain for 1 more member", lonely);
            assertThat(Rig.machines(hasty)).isEmpty();
            Rig.awaitLog(run, "in group h it waits up to 1 h for 1 more member");
            Queue queue = jenkins.jenkins.getQueue();
            Rig.eventually().until(() -> queue.cancel(queue.getItems()[0]));
            Rig.awaitLog(run, "aborted failed");
            assertThat(JenkinsRule.getLog(jenkins.waitForCompletion(run)))
                    .contains("malformed failed", "write it like group=itest", "from 2 to 100")
                    .contains("counts failed", "write the same members= for each")
                    .contains("refused failed", "its member 'a' was refused: the label")
                    .contains("caps failed", "can never run at the same time as", "the caps allow 1 machine")
                    .contains("spread started", "Runs on east-", "Runs on west-")
                    .contains("nested failed", "at the same time as the block around it")
                    .contains("serial failed", "parallel step can be in a group")
                    .contains("group h cannot start: its member", "was aborted while it waited");
            removeClouds(jenkins);
        });
    }

    private static void removeClouds(JenkinsRule jenkins) throws IOException {
        jenkins.jenkins.clouds.clear();
        Rig.eventually().until(() -> FlavorfitAgent.all().isEmpty());
    }
}
