package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.FreeStyleProject;
import hudson.model.Result;
import hudson.tasks.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.junit.Assume;
import org.junit.Rule;
import org.junit.Test;
import org.jvnet.hudson.test.JenkinsRule;

/** Needs a cgroup that it may write to. It makes cgroups below that one for its own builds alone. */
public class EnforcementLabTest {
    @Rule
    public final JenkinsRule jenkins = new LeakCheckedRule();

    @Test
    public void aBuildIsKilledAtItsLimitAndGrows() throws Exception {
        Path memory = Path.of("/sys/fs/cgroup/memory");
        Assume.assumeTrue("needs root and version 1 of cgroups", Files.isWritable(memory.resolve("cgroup.procs")));
        Rig.addLocalCloud(local -> {
            local.setEnforceRequests(true);
            local.setDefaultDemand("cores=1 mem=200MiB");
        });
        WorkflowJob job = Rig.pipeline(
                "hungry", "node('mem=auto') { sh 'grep :memory: /proc/self/cgroup; " + UsageTest.HOLD_300_MIB + "' }");
        String killed = JenkinsRule.getLog(jenkins.buildAndAssertStatus(Result.FAILURE, job));
        assertThat(killed).contains("Held to 200 MiB", "killed at its limit of 200 MiB");
        assertThat(JenkinsRule.getLog(jenkins.buildAndAssertSuccess(job)))
                .contains("grown after a run that was killed for memory");

        FreeStyleProject freestyle = jenkins.createFreeStyleProject();
        freestyle.setAssignedLabel(jenkins.jenkins.getLabel("mem=100MiB"));
        freestyle.getBuildersList().add(new Shell("grep :memory: /proc/self/cgroup; " + UsageTest.HOLD_300_MIB));
        String last = JenkinsRule.getLog(jenkins.buildAndAssertStatus(Result.FAILURE, freestyle));
        assertThat(last).contains("killed at its limit of 100 MiB");
        for (String log : List.of(killed, last)) {
            Path cgroup = memory.resolve(log.replaceFirst("(?s).*\\d:memory:/(\\S+).*", "$1"));
            assertThat(cgroup.getFileName().toString()).startsWith("flavorfit-build-");
            Rig.eventually().until(() -> Files.notExists(cgroup));
        }
    }
}
