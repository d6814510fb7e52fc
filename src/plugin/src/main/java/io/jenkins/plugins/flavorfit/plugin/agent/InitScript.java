package io.jenkins.plugins.flavorfit.plugin.agent;

import hudson.model.TaskListener;
import io.jenkins.plugins.flavorfit.clouds.shell.CommandResult;
import io.jenkins.plugins.flavorfit.clouds.shell.Posix;
import io.jenkins.plugins.flavorfit.clouds.shell.Shell;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Runs a template's init script on a new machine. */
@Restricted(NoExternalUse.class)
public final class InitScript {
    static final Duration TIMEOUT = Duration.ofMinutes(20);

    private InitScript() {}

    /** A form sends line ends that a shell would take for text. */
    public static String asProgram(String script) {
        return (script.startsWith("#!") ? "" : "#!/bin/sh -e\n") + script.replace("\r\n", "\n") + "\n";
    }

    /** A script that fails would fail again, so the machine is given up. */
    static void runOnce(FlavorfitAgent agent, Shell shell, TaskListener listener)
            throws IOException, InterruptedException {
        String script = agent.template().scriptBeforeAgent();
        FlavorfitAgent.Terms terms = agent.terms();
        if (script == null || (terms != null && terms.machine().readyAt() != Durations.NEVER)) {
            return;
        }
        String file = agent.getRemoteFS() + "/init";
        String done = Posix.quotePath(file + "-done-" + agent.getNodeName());
        shell.upload(file, asProgram(script).getBytes(StandardCharsets.UTF_8));
        String program = Posix.quotePath(file);
        CommandResult result = shell.run(
                "[ -e " + done + " ] || { chmod 700 " + program + " && " + program + " 2>&1 && : >" + done + "; }",
                TIMEOUT);
        listener.getLogger().print(result.stdout());
        if (result.exitStatus() != 0) {
            // Its output may hold secrets, and this message reaches builds' logs.
            throw new BadInputException(
                    "its init script ended with status " + result.exitStatus() + "; the agent's log had its output");
        }
    }
}
