package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.Result;
import io.jenkins.plugins.flavorfit.engine.model.Machine;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.Rule;
import org.junit.Test;
import org.jvnet.hudson.test.JenkinsRule;

/** A guest that is shelved, and really boots a second time. Needs {@code src/labs/guest-lab up}. */
public class StoppedMachineGuestTest {
    @Rule
    public final JenkinsRule jenkins = new LeakCheckedRule();

    public StoppedMachineGuestTest() {
        jenkins.timeout = 0;
    }

    @Test
    public void itComesBackWithItsWorkspaceAndSandboxesAndWithoutItsInitScript() throws Exception {
        GuestLab.storeCredentials();
        OpenStackTemplate template = GuestLab.template("debian-12-java");
        template.setIncludeFlavors("m1.small");
        template.setInitScript("echo init | sudo tee -a /etc/inits");
        template.setMaxStopped(1);
        OpenStackCloud cloud = GuestLab.addCloud("stopped", template);
        WorkflowJob job = Rig.pipeline(
                "job",
                """
                node('linux && cores=1 && mem=300MiB') {
                  sh 'set +x; echo $BUILD_NUMBER >>builds; echo $(id -un) has $(cat builds /etc/inits).'
                }""");

        assertThat(logOf(job)).contains("jenkins has 1 init.");
        GuestLab.eventually().until(() -> Rig.machines(cloud).stream()
                .allMatch(machine -> machine.phase() == Machine.Phase.STOPPED));
        assertThat(GuestLab.run("openstack server list -f value -c Status --name ^stopped-"))
                .isEqualTo("SHELVED_OFFLOADED");

        assertThat(logOf(job)).contains("it was stopped, and serves in place", "jenkins has 1 2 init.");

        template.setMaxStopped(0);
        jenkins.jenkins.save();
        GuestLab.eventually().until(() -> Rig.machines(cloud).isEmpty());
        assertThat(GuestLab.serversOf(cloud)).isEmpty();
        assertThat(GuestLab.run("openstack image list -f value -c Name")).doesNotContain("shelved");
    }

    private static String logOf(WorkflowJob job) throws Exception {
        WorkflowRun run = Rig.start(job);
        GuestLab.eventually().until(() -> !run.isLogUpdated());
        return SandboxGuest.logOf(run, Result.SUCCESS);
    }
}
