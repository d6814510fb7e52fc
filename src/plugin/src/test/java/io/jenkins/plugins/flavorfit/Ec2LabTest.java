package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.flavorfit.engine.fleet.FleetReconciler;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import io.jenkins.plugins.flavorfit.plugin.runtime.Runtimes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.jvnet.hudson.test.JenkinsRule;

/** Real Jenkins on the EC2 simulator. Needs {@code src/labs/ec2-lab up}. */
public class Ec2LabTest extends SharedJenkins {
    /** The lab's sshd answers there, and no instance gets the address. */
    private static final String JUMP_HOST = "127.44.0.1";

    private record Needs(int cores, int gigabytes) {}

    private static final List<Needs> NEEDS =
            List.of(new Needs(4, 14), new Needs(2, 7), new Needs(1, 9), new Needs(1, 1), new Needs(1, 2));

    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();

    private final String name = "ec" + Long.toHexString(System.currentTimeMillis());

    @Test
    public void mixedBuildsShareFewerInstancesAndLeaveNone() throws Exception {
        Ec2Cloud cloud = Ec2Lab.cloud(name);
        // Among all of EC2's types, each build would have one of just its size.
        cloud.getTemplates().get(0).setIncludeFlavors("m5.2xlarge");
        jenkins.jenkins.clouds.add(cloud);
        // The agents run as the lab's user.
        assertThat(folder.getRoot().setExecutable(true, false)).isTrue();
        Path done = folder.getRoot().toPath().resolve("done");
        // Planned together, however slowly they arrive.
        Runtimes.get().of(cloud).setPaused(true);
        List<WorkflowRun> runs = new ArrayList<>();
        for (Needs needs : NEEDS) {
            String label = "linux && cores=" + needs.cores() + " && mem=" + needs.gigabytes() + "GB";
            runs.add(Rig.start(Rig.pipeline("build" + runs.size(), Rig.holdUntil(label, done))));
        }
        Rig.eventually().until(() -> Rig.ask(cloud, FleetReconciler::waiting).size() == NEEDS.size());
        Runtimes.get().of(cloud).setPaused(false);
        Map<String, List<Needs>> byAgent = new HashMap<>();
        for (int i = 0; i < runs.size(); i++) {
            byAgent.computeIfAbsent(Rig.agentOf(runs.get(i)), agent -> new ArrayList<>())
                    .add(NEEDS.get(i));
        }

        Map<String, String[]> instances = Ec2Lab.instances(name);
        assertThat(instances.keySet()).hasSizeLessThan(NEEDS.size()).containsAll(byAgent.keySet());
        byAgent.forEach((agent, packed) -> {
            String[] size = instances.get(agent);
            assertThat(packed.stream().mapToInt(Needs::cores).sum()).isLessThanOrEqualTo(Integer.parseInt(size[1]));
            assertThat(packed.stream().mapToLong(Needs::gigabytes).sum() * 1_000_000_000)
                    .isLessThan(Long.parseLong(size[2]) * Size.MIB);
        });

        Files.createFile(done);
        for (WorkflowRun run : runs) {
            jenkins.assertBuildStatusSuccess(jenkins.waitForCompletion(run));
        }
        Rig.eventually().until(() -> Rig.machines(cloud).isEmpty());
        assertThat(Ec2Lab.instances(name)).isEmpty();
        assertThat(jenkins.jenkins.getNodes()).isEmpty();
    }

    @Test
    public void theFormListsWhatTheCloudHas() throws Exception {
        Ec2Cloud cloud = Ec2Lab.cloud(name);
        jenkins.jenkins.clouds.add(cloud);
        Ec2Template template = cloud.getTemplates().get(0);
        CloudForm form = CloudForm.of(jenkins.createWebClient(), name);
        assertThat(form.choices("subnets")).contains(template.getSubnets());
        assertThat(form.choices("keyPair")).contains(template.getKeyPair());
        form.type("includeFlavors", "m5.*");
        assertThat(form.testConnection()).contains("Connected.", "m5.xlarge").doesNotContain("c5.xlarge");
        assertThat(form.tryDemand("linux && cores=4 && mem=14GB")).contains("it would get m5.xlarge");
        assertThat(form.type("keyPair", "absent").objectionTo("securityGroups", "sg-0123456789abcdef0"))
                .contains("cannot work", "absent", "sg-0123456789abcdef0");
        Ec2Lab.createKeyPair(name);
        assertThat(form.objectionTo("keyPair", name)).contains("the key pair is not the key of the SSH credentials");
        form.type("keyPair", template.getKeyPair());
        assertThat(form.objectionTo("subnets", template.getSubnets() + " subnet-01234567"))
                .contains("InvalidSubnetID.NotFound");
        assertThat(form.objectionTo("launchTemplate", "absent")).containsIgnoringCase("launch template");
        form.type("includeFlavors", "m5.*, m6g.*, c6g.*");
        assertThat(form.testConnection()).contains("cannot use", "c6g.large", " more", "the image is for x86_64");
        assertThat(form.tryDemand("linux && arch=arm64")).contains("would hold it, but the image is for x86_64");
        assertThat(Ec2Lab.instances(name)).isEmpty();
    }

    @Test
    public void aBuildRunsOnSpotFromALaunchTemplateThroughAJumpHost() throws Exception {
        Ec2Lab.cloud(name);
        Map<String, String> lab = Ec2Lab.variables();
        Ec2Lab.inLab("\"$EC2_LAB_PYTHON\" -c 'import boto3; boto3.client(\"ec2\").create_launch_template("
                        + "LaunchTemplateName=\"%s\", LaunchTemplateData={\"ImageId\": \"%s\"})'"
                                .formatted(name, lab.get("EC2_LAB_IMAGE_ID")))
                .close();
        Rig.configure(
                """
                jenkins:
                  clouds:
                    - flavorfitEc2:
                        name: %1$s
                        region: us-east-1
                        endpoint: %2$s
                        credentialsId: aws
                        maxIdle: 1s
                        templates:
                          - name: linux
                            labels: linux
                            launchTemplate: %1$s
                            subnets: %3$s
                            spot: true
                            fallbackToOnDemand: false
                            sshCredentialsId: ssh
                            sshPort: %4$s
                            jumpHost: %5$s:%4$s
                            jumpHostKeys: "%6$s"
                            jvmOptions: %7$s
                            strictHostKeys: false
                            sandbox: false
                """
                        .formatted(
                                name,
                                lab.get("AWS_ENDPOINT_URL"),
                                lab.get("EC2_LAB_SUBNET_ID") + " " + lab.get("EC2_LAB_SECOND_SUBNET_ID"),
                                lab.get("EC2_LAB_SSH_PORT"),
                                JUMP_HOST,
                                Files.readAllLines(Path.of(lab.get("EC2_LAB_KNOWN_HOSTS")))
                                        .get(0),
                                Rig.QUICK_AGENT));
        CloudForm form = CloudForm.of(jenkins.createWebClient(), name);
        assertThat(form.choices("launchTemplate")).contains(name).noneMatch(choice -> choice.endsWith("-lease"));
        assertThat(form.type("includeFlavors", "m5.*").testConnection()).contains("Connected.");
        assertThat(form.objectionTo("jumpHost", JUMP_HOST + ":1")).contains("cannot work", "to the jump host");
        jenkins.submit(form.page().getFormByName("config"));
        Ec2Cloud cloud = (Ec2Cloud) jenkins.jenkins.getCloud(name);

        WorkflowRun run = jenkins.buildAndAssertSuccess(Rig.pipeline(
                "jump",
                "node('linux && cores=2') { sh 'echo $SSH_CONNECTION; ss -Htn state established dst " + JUMP_HOST
                        + " | grep .' }"));
        // The second subnet's zone has the better score.
        assertThat(JenkinsRule.getLog(run)).containsPattern(" 127\\.44\\.0\\.(2\\d|30) " + lab.get("EC2_LAB_SSH_PORT"));
        Rig.eventually().until(() -> Rig.machines(cloud).isEmpty());
        assertThat(Ec2Lab.instances(name)).isEmpty();
    }
}
