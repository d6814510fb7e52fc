package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.hudson.plugins.folder.Folder;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.SystemCredentialsProvider;
import hudson.matrix.AxisList;
import hudson.matrix.MatrixBuild;
import hudson.matrix.MatrixProject;
import hudson.matrix.TextAxis;
import hudson.model.FreeStyleProject;
import hudson.model.Result;
import hudson.tasks.Shell;
import hudson.util.Secret;
import io.jenkins.plugins.flavorfit.engine.model.Resources;
import io.jenkins.plugins.flavorfit.engine.predict.PastRun;
import io.jenkins.plugins.flavorfit.engine.predict.UsageProfile;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import io.jenkins.plugins.flavorfit.plugin.agent.FlavorfitAgent;
import io.jenkins.plugins.flavorfit.plugin.builds.UsageHistory;
import io.jenkins.plugins.flavorfit.providers.sandbox.SandboxLimits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jenkinsci.plugins.plaincredentials.impl.StringCredentialsImpl;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.After;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Test;
import org.jvnet.hudson.test.JenkinsRule;

/** Builds that share one guest of two cores. Needs {@code src/labs/guest-lab up}. */
public class SandboxGuestTest {
    @ClassRule
    public static final JenkinsRule JENKINS = new LeakCheckedRule();

    private static final String SMALL = "linux && cores=1 && mem=300MiB";

    private static SandboxGuest guest;

    static {
        JENKINS.timeout = 0;
    }

    @BeforeClass
    public static void boot() throws Exception {
        guest = SandboxGuest.boot("sandbox", Connection.SSH);
    }

    /** Whatever a test has done, the machine is as clean as before. */
    @After
    public void nothingStays() throws Exception {
        guest.awaitOnlyASpare();
    }

    private static WorkflowRun start(String job, String label, String steps) throws Exception {
        return Rig.start(SandboxGuest.pipeline(job, "node('" + label + "') {\n" + steps + "\n}"));
    }

    private static String sh(String script) {
        return "sh '''set +x\n" + script + "\n'''\n";
    }

    @Test
    public void neighboursOfTwoFoldersNeitherCollideNorSeeEachOther() throws Exception {
        SystemCredentialsProvider.getInstance()
                .getCredentials()
                .add(new StringCredentialsImpl(
                        CredentialsScope.GLOBAL, "token", "", Secret.fromString("private-token")));
        String steps =
                """
                withCredentials([string(credentialsId: 'token', variable: 'TOKEN')]) { withEnv(['MINE=private-OWN']) {
                  writeFile file: 'file', text: 'private-OWN'
                  sh '''set +x; echo $MINE >/tmp/x; echo $MINE >~/x; echo $MINE >/dev/shm/x; echo "$TOKEN-OWN" >token
                  BUILD_NUMBER=0 JENKINS_NODE_COOKIE=0 setsid socat TCP-LISTEN:8080,fork "SYSTEM:echo $MINE" >/dev/null 2>&1 &
                  until socat - TCP:localhost:8080 </dev/null 2>/dev/null; do sleep 1; done; echo "holding $NODE_NAME as $(id -u)"'''
                } }
                input 'Both up?'
                echo "its own: ${readFile '/tmp/x'}"
                sh '''set +x
                echo "it serves $(socat - TCP:localhost:8080 </dev/null), on $(nproc) core, and sees $(pgrep -fc 'LISTEN[:]8080') server"
                grep -rlsa -D skip 'private[-]\\\\(token[-]\\\\)\\\\?OTHER' /home /tmp /var/tmp /run /dev/shm /var/lib/flavorfit /proc/[0-9]*/environ /proc/[0-9]*/cmdline && exit 1
                for secret in /dev/sr0 /var/lib/cloud/instance/user-data.txt /home/debian/.ssh/authorized_keys /etc/ssh/ssh_host_ecdsa_key; do
                  ! head -c1 $secret 2>/dev/null || exit 2
                done
                ! systemctl status >/dev/null 2>&1 || exit 3
                for n in 1 2 3 4; do ! socat - TCP:169.254.129.$n:8080,connect-timeout=3 </dev/null 2>/dev/null | grep OTHER || exit 4; done
                curl -fsS -o /dev/null "http://$(cat /etc/way-out)/" && echo it has a way out
                java -XshowSettings:system -version 2>&1 | grep -E 'Effective CPU Count|Memory Limit' '''
                input 'Both done?'
                """;
        Map<String, WorkflowRun> runs = new TreeMap<>();
        for (String team : List.of("red", "blue")) {
            JENKINS.jenkins.createProject(Folder.class, team);
            runs.put(
                    team,
                    start(
                            team + "/job",
                            SMALL,
                            steps.replace("OWN", team).replace("OTHER", team.equals("red") ? "blue" : "red")));
        }
        for (WorkflowRun run : runs.values()) {
            SandboxGuest.awaitLog(run, "Both up?");
        }
        assertThat(guest.run("pgrep -fc 'LISTEN[:]8080'")).isEqualTo("2");
        assertThat(guest.run("sudo iptables -S FLAVORFIT")).contains("-d 169.254.169.254/32");
        for (WorkflowRun run : runs.values()) {
            SandboxGuest.proceed(run);
            SandboxGuest.awaitLog(run, "Both done?");
        }
        Set<String> users = new HashSet<>();
        for (Map.Entry<String, WorkflowRun> run : runs.entrySet()) {
            SandboxGuest.proceed(run.getValue());
            String log = SandboxGuest.logOf(run.getValue(), Result.SUCCESS);
            String own = "private-" + run.getKey();
            assertThat(log)
                    .contains(
                            "Runs on " + guest.machineId(),
                            "its own: " + own,
                            "it serves " + own + ", on 1 core, and sees 1 server",
                            "it has a way out",
                            "Effective CPU Count: 1",
                            "Memory Limit: 428.00M");
            users.add(log.replaceFirst("(?s).*holding \\S+ as (\\d+).*", "$1"));
        }
        assertThat(users).hasSize(2);
    }

    @Test
    public void aMemoryHogARunawayAndADiskFillerEachFailAlone() throws Exception {
        WorkflowRun neighbour = start(
                "neighbour",
                SMALL,
                sh(
                        "echo working; until [ -e /var/lib/flavorfit/done ]; do head -c 1000000 /dev/zero >file; sleep 1; done"));
        SandboxGuest.awaitLog(neighbour, "working");

        String hog = "dd if=/dev/zero of=/dev/null bs=450M count=1";
        assertThat(SandboxGuest.logOf(start("hog", SMALL, sh(hog)), Result.FAILURE))
                .contains("exit code 137", "killed at its limit of 300 MiB of memory. Ask for mem=600MiB");
        // Each of these is smaller than the agent.
        FreeStyleProject crowd = JENKINS.createFreeStyleProject("crowd");
        crowd.setAssignedLabel(JENKINS.jenkins.getLabel(SMALL));
        crowd.getBuildersList()
                .add(
                        new Shell(
                                "set +x; for n in $(seq 16); do dd if=/dev/zero bs=30M count=1 | sleep 20 & sleep 0.3; done; wait; exit 1"));
        assertThat(SandboxGuest.logOf(crowd.scheduleBuild2(0).waitForStart(), Result.FAILURE))
                .contains("killed at its limit of 300 MiB")
                .doesNotContain("was lost");
        assertThat(SandboxGuest.logOf(
                        start(
                                "runaway",
                                SMALL,
                                sh(
                                        "perl -e 'for (;;) { $pid = fork; sleep 1000 if defined $pid && !$pid; sleep 1 if !defined $pid }'")),
                        Result.ABORTED))
                .contains("its limit of 856 processes and threads");
        assertThat(SandboxGuest.logOf(
                        start("filler", SMALL + " && disk=200MiB", sh("cat /dev/zero >/tmp/full")), Result.ABORTED))
                .contains("This build has filled its 213 MiB of disk");

        guest.run("sudo touch /var/lib/flavorfit/done");
        assertThat(SandboxGuest.logOf(neighbour, Result.SUCCESS))
                .doesNotContain("killed", "filled", "limit of", "offline");
    }

    @Test
    public void useIsReadFromTheCgroupWithoutTheFileCache() throws Exception {
        String log = SandboxGuest.logOf(
                start(
                        "measured",
                        "linux && mem=1GiB",
                        sh(
                                "head -c 500M /dev/zero >big; sync; sleep 5; dd if=/dev/zero of=/dev/null bs=200M count=1; sleep 3")),
                Result.SUCCESS);

        assertThat(Integer.parseInt(log.replaceFirst("(?s).*measured used (\\d+) MiB of its 1 GiB.*", "$1")))
                .isBetween(195, 300);
        assertThat(log).contains("of CPU time");
    }

    @Test
    public void autoGrowsAfterAKill() throws Exception {
        String label = "linux && cores=1 && mem=auto";
        String hog = sh("dd if=/dev/zero of=/dev/null bs=450M count=1");
        Folder folder = JENKINS.jenkins.createProject(Folder.class, "tight");
        folder.addProperty(new FolderRequirements("mem=300MiB"));

        SandboxGuest.logOf(start("tight/hog", label, hog), Result.FAILURE);

        assertThat(SandboxGuest.logOf(start("tight/hog", label, hog), Result.SUCCESS))
                .contains("grown after a run that was killed for memory");
    }

    /** Together the two come to hold more memory than the machine has. */
    @Test
    public void aBuildThatOutgrowsItsReservationSlowsDownAndNothingIsKilled() throws Exception {
        Folder folder = JENKINS.jenkins.createProject(Folder.class, "roomy");
        folder.addProperty(new FolderRequirements("cores=2 mem=3GiB"));
        SandboxGuest.pipeline("roomy/grower", "");
        for (int run = 1; run <= UsageProfile.RUNS; run++) {
            UsageHistory.of(folder.getItem("grower"))
                    .add(Map.of(
                            "roomy/grower",
                            new PastRun(-run, 3 * Size.GIB, 2, 50 * Size.MIB, 0.2, 0.2, true, true, false)));
        }
        String hold =
                "dd if=/dev/zero bs=%dM count=1 iflag=fullblock 2>/dev/null | { head -c1; echo holding; until [ -e /var/lib/flavorfit/free ]; do sleep 1; done; [ $(wc -c) -gt 1000000000 ]; }";
        WorkflowRun neighbour = start("steady", "linux && cores=1 && mem=1400MiB", sh(hold.formatted(1300)));
        SandboxGuest.awaitLog(neighbour, "holding");

        WorkflowRun grower = start(
                "roomy/grower",
                "linux && cores=auto && mem=auto",
                sh("echo sees $(nproc) and $FLAVORFIT_MEMORY_MIB; " + hold.formatted(2500)));
        SandboxGuest.awaitLog(grower, "holding");

        assertThat(Long.parseLong(guest.run("awk 'NR > 1 { print $4 }' /proc/swaps")))
                .isGreaterThan(100_000);
        GuestLab.eventually()
                .until(() -> FlavorfitAgent.on(guest.machineId())
                                .terms()
                                .machine()
                                .free()
                                .memoryBytes()
                        < 0);
        guest.run("sudo touch /var/lib/flavorfit/free");
        assertThat(SandboxGuest.logOf(grower, Result.SUCCESS))
                .contains("Needs 1 core (from history", "with leave to grow to 2 cores and 3 GiB", "sees 2 and 3072")
                .doesNotContain("killed");
        assertThat(SandboxGuest.logOf(neighbour, Result.SUCCESS)).doesNotContain("killed");
    }

    @Test
    public void aJobKeepsItsWorkspaceAndHomeUntilTheDiskIsNeeded() throws Exception {
        String steps = sh(
                "echo found: $(cat kept ~/cache /tmp/gone 2>/dev/null).; echo workspace >kept; echo cache >~/cache; echo tmp >/tmp/gone");
        assertThat(SandboxGuest.logOf(start("keeper", SMALL, steps), Result.SUCCESS))
                .contains("found: .");
        assertThat(SandboxGuest.logOf(start("stranger", SMALL, steps), Result.SUCCESS))
                .contains("found: .");
        assertThat(SandboxGuest.logOf(start("keeper", SMALL, steps), Result.SUCCESS))
                .contains("found: workspace cache.", "has kept this job's workspace");

        guest.awaitOnlyASpare();
        guest.run("sudo fallocate -l $(($(df -Pm / | awk 'END { print $4 }') - 2000))M /ballast");
        try {
            GuestLab.eventually()
                    .until(() -> !guest.run("sudo ls flavorfit/*/volumes").contains(".ext4"));
        } finally {
            guest.run("sudo rm /ballast");
        }
        assertThat(SandboxGuest.logOf(start("keeper", SMALL, steps), Result.SUCCESS))
                .contains("found: .");
    }

    @Test
    public void aWorkspaceCanBeBrowsedForMinIdleThoughNothingOfItsBuildRunsOn() throws Exception {
        FlavorfitCloud.configured().get(0).setMaxIdle("30m");
        FlavorfitCloud.configured().get(0).setMinIdle("30m");
        JENKINS.jenkins.save();
        FreeStyleProject job = JENKINS.createFreeStyleProject("browsed");
        job.setAssignedLabel(JENKINS.jenkins.getLabel(SMALL));
        job.getBuildersList()
                .add(new Shell("echo $BUILD_NUMBER >>note; BUILD_ID=0 setsid sleep 9999 >/dev/null 2>&1 &"));
        SandboxGuest.logOf(job.scheduleBuild2(0).waitForStart(), Result.SUCCESS);
        GuestLab.eventually()
                .ignoreExceptions()
                .until(() -> guest.run("pgrep -fc 'sleep[ ]9999' || true").equals("0")
                        && job.getSomeWorkspace().child("note").readToString().equals("1\n"));
        assertThat(FlavorfitAgent.on(guest.machineId()).tenantsOfMachine()).isEmpty();

        FlavorfitCloud.configured().get(0).setMinIdle(null);
        JENKINS.jenkins.save();
        job.getBuildersList().add(new Shell("echo has $(cat note)"));
        assertThat(SandboxGuest.logOf(job.scheduleBuild2(0).waitForStart(), Result.SUCCESS))
                .contains("has 1 2");
    }

    @Test
    public void aBuildThatTripsOnSudoIsToldWhatToWriteAndNeedsLeaveForThat() throws Exception {
        assertThat(SandboxGuest.logOf(start("sudo", SMALL, sh("sudo true")), Result.FAILURE))
                .contains("add '&& privileged' to its label");
        assertThat(SandboxGuest.logOf(start("sudo", SMALL + " && privileged", sh("sudo true")), Result.FAILURE))
                .contains("needs an administrator's allowPrivileged");

        WorkflowRun intruder = start("intruder", guest.machineId(), sh("sudo true"));
        SandboxGuest.awaitLog(intruder, "Still waiting to schedule task");
        intruder.doStop();
        SandboxGuest.logOf(intruder, Result.ABORTED);
    }

    @Test
    public void aMatrixParentHasASandboxTooAndLeavesItsRoomToItsConfigurations() throws Exception {
        MatrixProject job = JENKINS.createProject(MatrixProject.class, "matrix");
        job.setAxes(new AxisList(new TextAxis("size", "whole")));
        job.setAssignedLabel(JENKINS.jenkins.getLabel("linux"));
        job.addProperty(new JobRequirements("cores=2 mem=300MiB"));
        job.getBuildersList().add(new Shell("test $(id -un) = jenkins"));

        MatrixBuild build = job.scheduleBuild2(0).waitForStart();

        SandboxGuest.logOf(build, Result.SUCCESS);
        assertThat(build.getBuiltOnStr()).startsWith(guest.machineId() + "-");
    }

    @Test
    public void aSandboxOpensOnlyTheGpusThatItWasGiven() throws Exception {
        guest.run("for n in 0 1; do sudo mknod -m 666 /dev/nvidia$n c 195 $n; done");
        // With no driver, a device that may be opened is missing instead.
        String probe =
                "for n in 0 1; do cat /dev/nvidia$n 2>&1 | grep -q 'not permitted' || printf \"$n\"; done; echo .";
        for (int gpus = 0; gpus <= 2; gpus++) {
            SandboxLimits limits = new SandboxLimits(new Resources(1, 100 * Size.MIB, 0, gpus), 2, true);
            assertThat(guest.run(guest.sandboxes().once("gpu", limits, probe)))
                    .isEqualTo("01".substring(0, gpus) + ".");
        }
    }

    @Test
    public void fiftyBuildsLeaveNothingBehind() throws Exception {
        List<WorkflowRun> runs = new ArrayList<>();
        for (int build = 0; build < 50; build++) {
            runs.add(start("many" + build % 5, SMALL, sh("JENKINS_NODE_COOKIE=0 setsid sleep 9999 >/dev/null 2>&1 &")));
        }
        for (WorkflowRun run : runs) {
            GuestLab.eventually().until(() -> !run.isLogUpdated());
            assertThat(JenkinsRule.getLog(run)).contains("Its sandbox is", "Finished: SUCCESS");
        }
    }
}
