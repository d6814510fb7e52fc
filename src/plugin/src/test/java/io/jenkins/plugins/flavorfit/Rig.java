package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import hudson.model.Run;
import io.jenkins.plugins.casc.ConfigurationAsCode;
import io.jenkins.plugins.casc.yaml.YamlSource;
import io.jenkins.plugins.flavorfit.engine.fleet.FleetReconciler;
import io.jenkins.plugins.flavorfit.engine.model.Machine;
import io.jenkins.plugins.flavorfit.plugin.runtime.Runtimes;
import io.jenkins.plugins.flavorfit.providers.shell.CommandResult;
import io.jenkins.plugins.flavorfit.providers.shell.LocalShell;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import jenkins.model.Jenkins;
import org.awaitility.core.ConditionFactory;
import org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.RealJenkinsRule;

/** What the tests do to a Jenkins. */
public final class Rig {
    public static final Path ROOT = Path.of(System.getProperty("flavorfit.root"));
    /** JVM options for agents that all share this host. */
    static final String QUICK_AGENT = "-Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1";

    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private Rig() {}

    /** A Jenkins in a process of its own. As in production, Pipeline waits 5 minutes for an agent after a restart. */
    static RealJenkinsRule process() {
        return new RealJenkinsRule()
                .javaOptions(
                        "-Dflavorfit.root=" + ROOT,
                        "-Dorg.jenkinsci.plugins.workflow.support.pickles.ExecutorPickle.timeoutForNodeMillis=300000",
                        "-XX:TieredStopAtLevel=1")
                .withTimeout(600);
    }

    public static LocalCloud localCloud(String name, String labels) {
        LocalTemplate template = new LocalTemplate("main");
        template.setLabels(labels);
        LocalCloud cloud = new LocalCloud(name);
        cloud.setTemplates(List.of(template));
        return cloud;
    }

    /** A local cloud with the label {@code linux}, and no executor on the controller. */
    public static LocalCloud addLocalCloud(Consumer<LocalCloud> settings) throws IOException {
        LocalCloud cloud = localCloud("demo", "linux");
        settings.accept(cloud);
        Jenkins.get().setNumExecutors(0);
        Jenkins.get().setQuietPeriod(0);
        Jenkins.get().clouds.add(cloud);
        return cloud;
    }

    /** What a command prints, given the variables of a running lab. */
    static String inLab(String lab, String command) throws IOException, InterruptedException {
        CommandResult result = new LocalShell(ROOT)
                .run("set -e; lab=$(src/labs/" + lab + "-lab env); eval \"$lab\"; " + command, Duration.ofMinutes(2));
        assertThat(result.exitStatus()).as(result.stderr()).isZero();
        return result.stdout();
    }

    public static void configure(String yaml) {
        ConfigurationAsCode.get()
                .configureWith(YamlSource.of(new ByteArrayInputStream(yaml.getBytes(StandardCharsets.UTF_8))));
    }

    public static WorkflowJob pipeline(String name, String script) throws Exception {
        return define(Jenkins.get().createProject(WorkflowJob.class, name), script);
    }

    public static WorkflowJob define(WorkflowJob job, String script) throws Exception {
        job.setDefinition(new CpsFlowDefinition(script, true));
        return job;
    }

    public static WorkflowRun start(WorkflowJob job) throws Exception {
        return job.scheduleBuild2(0).waitForStart();
    }

    /** Pipeline code that prints "holding" on an agent, and stays there until the file exists. */
    public static String holdUntil(String label, Path file) {
        return "node('" + label + "') { sh 'set +x; echo holding $NODE_NAME; until [ -e \"" + file + "\" ] || [ ! -d \""
                + file.getParent() + "\" ]; do sleep 0.2; done' }";
    }

    /** Waits until a run of {@link #holdUntil} has its agent. */
    public static String agentOf(Run<?, ?> run) throws IOException {
        awaitLog(run, "holding ");
        return JenkinsRule.getLog(run).replaceFirst("(?s).*holding (\\S+).*", "$1");
    }

    /** Likewise for the machine, whose name begins that of a sandbox's agent. */
    public static String machineOf(Run<?, ?> run) throws IOException {
        awaitLog(run, "holding ");
        return JenkinsRule.getLog(run).replaceFirst("(?s).*Runs on ([^,]+),.*", "$1");
    }

    public static void awaitLog(Run<?, ?> run, String text) {
        eventually().untilAsserted(() -> assertThat(JenkinsRule.getLog(run)).contains(text));
    }

    public static ConditionFactory eventually() {
        return await().atMost(PATIENCE).pollInterval(Duration.ofMillis(100)).pollInSameThread();
    }

    public static <T> T ask(FlavorfitCloud cloud, Function<FleetReconciler, T> question) throws Exception {
        return Runtimes.get().of(cloud).ask(question).get(1, TimeUnit.MINUTES);
    }

    /** All that the cloud has booked to a payer. */
    static double hoursOf(FlavorfitCloud cloud, String payer) {
        return Runtimes.get()
                .of(cloud)
                .spending()
                .since(LocalDate.EPOCH)
                .get(payer)
                .machineHours();
    }

    public static List<Machine> machines(FlavorfitCloud cloud) throws Exception {
        return ask(cloud, FleetReconciler::machines);
    }
}
