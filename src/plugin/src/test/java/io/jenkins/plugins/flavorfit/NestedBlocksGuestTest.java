package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.Result;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.After;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Test;
import org.jvnet.hudson.test.JenkinsRule;

/** Runs with several node blocks, whose volumes share the disk of one guest. Needs {@code src/labs/guest-lab up}. */
public class NestedBlocksGuestTest {
    @ClassRule
    public static final JenkinsRule JENKINS = new LeakCheckedRule();

    private static SandboxGuest guest;

    static {
        JENKINS.timeout = 0;
    }

    @BeforeClass
    public static void boot() throws Exception {
        guest = SandboxGuest.boot("nested", Connection.SSH);
    }

    @After
    public void nothingStays() throws Exception {
        guest.awaitOnlyASpare();
    }

    private static String logOf(String job, String script) throws Exception {
        return SandboxGuest.logOf(Rig.start(SandboxGuest.pipeline(job, script)), Result.SUCCESS);
    }

    /** At its first return, a neighbour has been promised half of the disk that its volume spans. */
    @Test
    public void theNameOfItsNodeLeadsToTheSameWorkspaceInsideTheBlockAndAfterIt() throws Exception {
        WorkflowRun run = Rig.start(
                SandboxGuest.pipeline(
                        "named",
                        """
                def name
                node('linux && cores=2 && mem=300MiB') {
                  name = env.NODE_NAME
                  def outer = env.WORKSPACE
                  writeFile file: 'note', text: 'hello'
                  node(name) { echo "inside: ${readFile outer + '/note'} on ${env.FLAVORFIT_CORES}" }
                }
                node('linux && cores=1 && mem=300MiB') {
                  node("${name} && cores=1") { echo "smaller: ${readFile 'note'} on ${env.FLAVORFIT_CORES}" }
                }
                node("${name} && cores=2") { echo "after: ${readFile 'note'} on ${env.FLAVORFIT_CORES} with ${env.FLAVORFIT_MEMORY_MIB}" }
                """));

        assertThat(SandboxGuest.logOf(run, Result.SUCCESS))
                .contains("inside: hello on 2", "smaller: hello on 1", "after: hello on 2 with 300");
    }

    /** The second block gets the volume of the first, in a sandbox of another name. */
    @Test
    public void theNameOfAnEarlierBlockAlsoWorksInsideOneThatHasItsVolume() throws Exception {
        String log = logOf(
                "heir",
                """
                def name
                node('linux && cores=1 && mem=300MiB') {
                  name = env.NODE_NAME
                  writeFile file: 'note', text: 'hello'
                }
                node('linux && cores=1 && mem=300MiB') {
                  def outer = env.WORKSPACE
                  node(name) { echo "inside: ${readFile outer + '/note'}" }
                }
                node(name) { echo "after: ${readFile 'note'}" }
                """);

        assertThat(log).contains("inside: hello", "after: hello");
    }

    @Test
    public void aVolumeThatTookAllTheDiskOutlastsAFewMibOfLogs() throws Exception {
        String script =
                "node('linux && cores=2 && mem=300MiB') { echo \"kept: ${fileExists 'note'}\"; writeFile file: 'note', text: '' }";
        // Less is left than its share of the pool, so it gets all that is left.
        guest.run("sudo fallocate -l 2G /ballast");
        try {
            assertThat(logOf("greedy", script)).contains("kept: false");
            guest.awaitOnlyASpare();
            guest.run("sudo fallocate -l 2100M /ballast");
            assertThat(logOf("greedy", script)).contains("kept: true");
        } finally {
            guest.run("sudo rm /ballast");
        }
    }
}
