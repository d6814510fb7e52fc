package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.FreeStyleBuild;
import hudson.model.FreeStyleProject;
import hudson.tasks.Shell;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import io.jenkins.plugins.flavorfit.plugin.usage.Usages;
import java.nio.file.Files;
import java.util.concurrent.Future;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.junit.Rule;
import org.junit.Test;
import org.jvnet.hudson.test.JenkinsRule;

/** Real processes on real agents are measured, and the next run is sized from them. */
public class UsageTest {
    /** Long enough for two samples. */
    static final String HOLD_300_MIB = "(head -c 300M /dev/zero; sleep 5) | tail >/dev/null";

    @Rule
    public final JenkinsRule jenkins = new LeakCheckedRule();

    @Test
    public void buildsAreMeasuredWarnedAndSized() throws Exception {
        Rig.addLocalCloud(local -> {});
        jenkins.jenkins.setNumExecutors(1);
        FreeStyleProject foreign = jenkins.createFreeStyleProject("foreign");
        foreign.setAssignedLabel(jenkins.jenkins.getSelfLabel());
        foreign.getBuildersList().add(new Shell(HOLD_300_MIB));
        FreeStyleProject greedy = jenkins.createFreeStyleProject("greedy");
        greedy.setAssignedLabel(jenkins.jenkins.getLabel("mem=100MiB"));
        greedy.getBuildersList().add(new Shell(HOLD_300_MIB));
        WorkflowJob auto = Rig.pipeline(
                "auto",
                "parallel big: { node('mem=auto') { sh '" + HOLD_300_MIB
                        + "' } }, small: { node('mem=auto && cores=auto') { sh 'sleep 5' } }");
        Future<FreeStyleBuild> elsewhere = foreign.scheduleBuild2(0);
        Future<FreeStyleBuild> warned = greedy.scheduleBuild2(0);

        assertThat(JenkinsRule.getLog(jenkins.buildAndAssertSuccess(auto)))
                .contains("2 GiB of memory (auto with no history yet, so the default of cloud demo)")
                .containsPattern("big used 3\\d\\d MiB of its 2 GiB")
                .containsPattern("small used \\d{1,2} MiB of its 2 GiB")
                .doesNotContain("Warning");
        assertThat(JenkinsRule.getLog(jenkins.assertBuildStatusSuccess(warned)))
                .containsPattern("Warning: this build has used \\d+ MiB of memory but asked for 100 MiB");
        FreeStyleBuild untouched = jenkins.assertBuildStatusSuccess(elsewhere);
        assertThat(JenkinsRule.getLog(untouched)).doesNotContain("[flavorfit]");
        assertThat(Usages.of(untouched.getQueueId()).peakMemoryBytes()).isBetween(300 * Size.MIB, 400 * Size.MIB);

        Rig.define(auto, "parallel big: { node('mem=auto') {} }, small: { node('mem=auto && cores=auto') {} }");
        assertThat(JenkinsRule.getLog(jenkins.buildAndAssertSuccess(auto)))
                .contains("512 MiB of memory (from history: 1 run used at most 3")
                .containsPattern("1 core \\(from history.*256 MiB of memory \\(from history");

        Files.writeString(
                auto.getRootDir().toPath().resolve("flavorfit-usage.json"),
                """
                {"version": 1, "works": {"": [{"number": 2, "askedBytes": 42949672960, "askedCores": 1, "peakBytes": 1,
                  "peakCores": 1, "measured": true, "finished": false, "killed": true}]}}""");
        Rig.define(auto, "node('mem=auto') {}");
        assertThat(JenkinsRule.getLog(jenkins.buildAndAssertSuccess(auto)))
                .contains("40 GiB of memory (auto, held to what it has had before");
    }
}
