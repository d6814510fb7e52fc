package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.jenkins.plugins.awscredentials.AWSCredentialsImpl;
import com.cloudbees.jenkins.plugins.sshcredentials.impl.BasicSSHUserPrivateKey;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.SystemCredentialsProvider;
import io.jenkins.plugins.flavorfit.providers.shell.CommandResult;
import io.jenkins.plugins.flavorfit.providers.shell.LocalShell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The running {@code ec2-lab}. */
final class Ec2Lab {
    /** The lab's own client is an independent witness. It prints each live instance's name, cores and MiB. */
    private static final String WITNESS =
            """
            "$EC2_LAB_PYTHON" -c '
            import boto3
            ec2 = boto3.client("ec2")
            live = [{"Name": "instance-state-name", "Values": ["pending", "running"]}]
            for reservation in ec2.describe_instances(Filters=live)["Reservations"]:
                for instance in reservation["Instances"]:
                    size = ec2.describe_instance_types(InstanceTypes=[instance["InstanceType"]])["InstanceTypes"][0]
                    tags = {tag["Key"]: tag["Value"] for tag in instance.get("Tags", [])}
                    print(tags.get("Name"), size["VCpuInfo"]["DefaultVCpus"], size["MemoryInfo"]["SizeInMiB"])
            '""";

    private Ec2Lab() {}

    static Map<String, String> variables() throws Exception {
        return inLab("env")
                .filter(line -> line.matches("(AWS|EC2_LAB)_\\w+=.*"))
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    /** Stores the lab's credentials, and returns a cloud that uses them. */
    static Ec2Cloud cloud(String name) throws Exception {
        Map<String, String> lab = variables();
        assertThat(lab.get("AWS_ENDPOINT_URL")).startsWith("http://127.");
        String key = Files.readString(Path.of(lab.get("EC2_LAB_SSH_KEY")));
        SystemCredentialsProvider.getInstance()
                .getCredentials()
                .addAll(List.of(
                        new AWSCredentialsImpl(
                                CredentialsScope.SYSTEM,
                                "aws",
                                lab.get("AWS_ACCESS_KEY_ID"),
                                lab.get("AWS_SECRET_ACCESS_KEY"),
                                ""),
                        new BasicSSHUserPrivateKey(
                                CredentialsScope.SYSTEM,
                                "ssh",
                                lab.get("EC2_LAB_SSH_USER"),
                                new BasicSSHUserPrivateKey.DirectEntryPrivateKeySource(key),
                                "",
                                "")));

        Ec2Template template = new Ec2Template("linux", "al2023-ami-2*-x86_64", lab.get("EC2_LAB_SUBNET_ID"));
        template.setImageOwners("amazon");
        template.setLabels("linux");
        template.setKeyPair(lab.get("EC2_LAB_KEY_NAME"));
        template.setSshCredentialsId("ssh");
        template.setStrictHostKeys(false);
        template.setJvmOptions(Rig.QUICK_AGENT);
        template.setSshPort(Integer.parseInt(lab.get("EC2_LAB_SSH_PORT")));
        Ec2Cloud cloud = new Ec2Cloud(name, lab.get("AWS_REGION"));
        cloud.setEndpoint(lab.get("AWS_ENDPOINT_URL"));
        cloud.setCredentialsId("aws");
        cloud.setRoleArn("arn:aws:iam::123456789012:role/jenkins");
        cloud.setMaxIdle("5s");
        // Its machines are all this host, which has no sandboxes to give.
        template.setSandbox(false);
        cloud.setTemplates(List.of(template));
        return cloud;
    }

    /** Those that are pending or running. */
    static Map<String, String[]> instances(String name) throws Exception {
        return inLab(WITNESS)
                .filter(line -> line.startsWith(name + "-"))
                .map(line -> line.split(" "))
                .collect(Collectors.toMap(words -> words[0], words -> words));
    }

    static void createKeyPair(String name) throws Exception {
        inLab("\"$EC2_LAB_PYTHON\" -c 'import boto3, sys; boto3.client(\"ec2\").create_key_pair(KeyName=sys.argv[1])' "
                + name);
    }

    static Stream<String> inLab(String command) throws Exception {
        CommandResult result = new LocalShell(Rig.ROOT)
                .run("set -e; lab=$(src/labs/ec2-lab env); eval \"$lab\"; " + command, Duration.ofMinutes(2));
        assertThat(result.exitStatus()).as(result.stderr()).isZero();
        return result.stdout().lines();
    }
}
