package io.jenkins.plugins.flavorfit;

import io.jenkins.plugins.flavorfit.replay.report.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Settings that a cloud must refuse.
 *
 * @param kind the clouds' symbols, less their prefix
 * @param settings as KEY=VALUE, with the one to blame first; those of the second template begin with a dot
 */
record WrongValue(String kind, String message, List<String> settings) {
    static final List<String> KINDS = List.of("Local", "OpenStack", "Ec2", "Slurm");

    private static final List<WrongValue> OF_ALL = List.of(
            of("", "is not a price", "waitCost=0,5"),
            of("", "another template is named 'first'", ".name=first"),
            of("", "give the template a name", ".name="),
            of("", "is not a whole number", "maxMachines=many"),
            of("", "at least 1", "maxMachines=0"),
            of("", "is not a whole number", "maxCores=1.5"),
            of("", "is not a duration", "maxIdle=soon"),
            of("", "write 30m for minutes or 30s for seconds", "maxIdle=30"),
            of("", "no more than maxIdle", "minIdle=2h", "maxIdle=1h"),
            of("", "write 1s or more", "startTimeout=0"),
            of("", "has no unit", "startTimeout=600"),
            of("", "has no unit", "minimumBilled=60"),
            of("", "has no unit", "billingStep=1"),
            of("", "has no unit", "defaultDemand=mem=4"),
            of("", "is not a price", "monthlyBudget=1,000"),
            of("", "is not a price", "maxHourlySpend=$3"),
            of("", "cheap", "unitPrices=core=cheap"),
            of("", "full names of folders", "folders=/"),
            of("", "some", "memoryOverhead=some"),
            of("", "0% to 100%", "holdShare=125%"),
            of("", "write 1m or more", "holdFor=5s"),
            of("", "has no unit", "yieldFor=2"),
            of("", "write 1s or more", "mateTimeout=0s"),
            of("", "at least 0", ".maxMachines=-1"),
            of("", "is not a whole number", ".maxBuilds=ten"),
            of("", "write 1m or more", ".maxAge=5s"),
            of("", "has no unit", ".maxAge=120"),
            of("", "huge", ".allowClasses=huge"),
            of("", "full names of folders", ".folders=,"));

    private static final List<WrongValue> OF_SOME = List.of(
            of("Local OpenStack Ec2", "the template's maxMachines", ".minMachines=3", ".maxMachines=2"),
            of("Local OpenStack Ec2", "minMachines add up to", "maxMachines=2", ".minMachines=3"),
            of("Local OpenStack Ec2", "some", "diskOverhead=some"),
            of("Local OpenStack Ec2", "", ".spare=plenty"),
            of("OpenStack Ec2 Slurm", "has no prices", "monthlyBudget=100"),
            of("OpenStack Ec2 Slurm", "has no prices", "maxHourlySpend=2"),
            of("OpenStack Ec2 Slurm", "at least 1m", ".orphanTimeout=5s"),
            of("OpenStack Ec2 Slurm", "has no unit", ".orphanTimeout=90"),
            of("OpenStack Ec2 Slurm", "such as ~/work", ".workDirectory=$HOME/work"),
            of("OpenStack Ec2 Slurm", "such as ~/work", ".workDirectory=~other/work"),
            of("OpenStack Ec2", "1 to 65535", ".sshPort=99999"),
            of("OpenStack Ec2", "first boot", ".maxStopped=1", ".connection=INBOUND"),
            of("OpenStack Ec2", "with no user", ".jumpHost=me@jump", ".jumpHostKeys=ssh-ed25519 AAAAC3Nz"),
            of("OpenStack Ec2", "ssh-keyscan", ".jumpHostKeys=", ".jumpHost=jump"),
            of("OpenStack Ec2", "public key", ".jumpHostKeys=SHA256:abc", ".jumpHost=jump"),
            of("OpenStack", "Keystone v3", "endpoint=keystone"),
            of("OpenStack", "PEM", "caCertificates=none"),
            of("OpenStack", "name the image", ".image="),
            of("OpenStack", "name the network", ".network="),
            of("OpenStack", "has no unit", ".volumeSize=20", ".bootFromVolume=true"),
            of("OpenStack", "no more than maxVolumeSize", ".volumeSize=2TiB", ".bootFromVolume=true"),
            of("OpenStack", "is not a price", ".volumePrice=0,1", ".bootFromVolume=true"),
            of("OpenStack", "shelving wipes", ".maxStopped=1", ".ephemeralDisk=true", ".workDirectory=/mnt/jenkins"),
            of("OpenStack", "ephemeral disk", ".workDirectory=", ".ephemeralDisk=true"),
            of("Ec2", "is not a region", "region=us-east-1a"),
            of("Ec2", "is not a URL", "endpoint=ec2"),
            of("Ec2", "is not a price", "volumePrice=0,1"),
            of("Ec2", "is not a pair", ".tags=team"),
            of("Ec2", "is not a pair", ".imageFilters=arm64"),
            of("Ec2", "", ".launchTemplate=agents:newest"),
            of("Ec2", "1 to 64", ".metadataHopsLimit=65"),
            of("Slurm", "name the host", "loginNode="),
            of("Slurm", "is not a login node", "loginNode=me@login"),
            of("Slurm", "1 to 65535", "sshPort=99999"),
            of("Slurm", "public key", "hostKeys=SHA256:abc"),
            of("Slurm", "at most 10000", "maxBlocks=20000"),
            of("Slurm", "which is maxNodes", "granularity=9"),
            of("Slurm", "is not a whole number", "jobsPerNode=all"),
            of("Slurm", "no more than overallocationShort", "overallocationLong=20"),
            of("Slurm", "1 to 1000", "overallocationShort=0.5"),
            of("Slurm", "write 1s or more", "overallocationDecay=0"),
            of("Slurm", "0 to 1", "blockSpread=2"),
            of("Slurm", "has no unit", "reserve=2"),
            of("Slurm", "has no unit", "defaultWalltime=90"),
            of("Slurm", "has no unit", ".maxWalltime=240"),
            of("Slurm", "--time cannot", ".sbatchOptions=--time=5"));

    private static WrongValue of(String kinds, String message, String... settings) {
        return new WrongValue(kinds, message, List.of(settings));
    }

    static List<WrongValue> of(String kind) {
        return Stream.concat(OF_ALL.stream(), OF_SOME.stream().filter(wrong -> wrong.kind.contains(kind)))
                .map(wrong -> new WrongValue(kind, wrong.message, wrong.settings))
                .toList();
    }

    /** Settings that can be saved, with two templates. They reach no cloud, since their credentials do not exist. */
    static Map<String, Object> sound(String kind, List<String> changes) {
        Map<String, Object> template = new HashMap<>(
                switch (kind) {
                    case "OpenStack" -> Map.of("image", "debian", "network", "private");
                    case "Ec2" -> Map.of("image", "ami-1", "subnets", "subnet-1");
                    default -> Map.of();
                });
        Map<String, Object> cloud = new HashMap<>(
                switch (kind) {
                    case "OpenStack" -> Map.of("endpoint", "http://127.0.0.1:1/v3", "credentialsId", "absent");
                    case "Ec2" ->
                        Map.of("region", "us-east-1", "endpoint", "http://127.0.0.1:1", "credentialsId", "absent");
                    case "Slurm" -> Map.of("loginNode", "127.0.0.1", "credentialsId", "absent");
                    default -> Map.of();
                });
        Map<String, Object> second = new HashMap<>(template);
        template.put("name", "first");
        second.put("name", "second");
        cloud.put("name", kind);
        cloud.put("templates", List.of(template, second));
        changes.forEach(change -> (change.startsWith(".") ? second : cloud).put(keyOf(change), valueOf(change)));
        return cloud;
    }

    /** JSON is YAML. */
    static String yaml(String kind, List<String> changes) {
        return Json.of(Map.of("jenkins", Map.of("clouds", List.of(Map.of("flavorfit" + kind, sound(kind, changes))))));
    }

    static String keyOf(String setting) {
        return setting.replaceAll("^[.]|=.*", "");
    }

    static String valueOf(String setting) {
        return setting.substring(setting.indexOf('=') + 1);
    }

    String blamed() {
        return settings.get(0);
    }
}
