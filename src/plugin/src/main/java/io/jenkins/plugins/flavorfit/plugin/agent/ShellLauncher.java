package io.jenkins.plugins.flavorfit.plugin.agent;

import hudson.AbortException;
import hudson.model.Slave;
import hudson.model.TaskListener;
import hudson.remoting.Channel;
import hudson.slaves.ComputerLauncher;
import hudson.slaves.SlaveComputer;
import hudson.util.StreamCopyThread;
import io.jenkins.plugins.flavorfit.clouds.shell.CommandResult;
import io.jenkins.plugins.flavorfit.clouds.shell.Posix;
import io.jenkins.plugins.flavorfit.clouds.shell.RunningCommand;
import io.jenkins.plugins.flavorfit.clouds.shell.Shell;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.plugin.runtime.Home;
import io.jenkins.plugins.flavorfit.plugin.runtime.Runtimes;
import java.io.IOException;
import java.time.Duration;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Starts an agent through its template's shell, and talks to it over the command's input and output. */
@Restricted(NoExternalUse.class)
public final class ShellLauncher extends ComputerLauncher {
    private static final Logger LOGGER = Logger.getLogger(ShellLauncher.class.getName());
    private static final Duration JAVA_CHECK_TIMEOUT = Duration.ofMinutes(1);

    @Override
    public void launch(SlaveComputer slave, TaskListener listener) throws IOException, InterruptedException {
        FlavorfitComputer computer = (FlavorfitComputer) slave;
        FlavorfitAgent agent = computer.getNode();
        if (agent == null) {
            return;
        }
        Shell shell = null;
        try {
            shell = agent.template()
                    .openShell(
                            agent.getNodeName(),
                            agent.address(),
                            Home.of(agent.runtimeKey()).hostKeys(),
                            computer.console());
            computer.launched(shell, null);
            InitScript.runOnce(agent, shell, listener);
            start(computer, agent, shell, listener);
        } catch (IOException | BadInputException e) {
            computer.launched(null, e);
            close(shell);
            throw new AbortException(String.valueOf(e.getMessage()));
        }
    }

    private static void start(FlavorfitComputer computer, FlavorfitAgent agent, Shell shell, TaskListener listener)
            throws IOException, InterruptedException {
        String folder = agent.getRemoteFS();
        String java = agent.template().javaCommand().stream().map(Posix::quote).collect(Collectors.joining(" "));
        shell.upload(folder + "/remoting.jar", new Slave.JnlpJar("agent.jar").readFully());
        RunningCommand command = shell.start("exec " + java + " -jar " + Posix.quotePath(folder + "/remoting.jar")
                + " -workDir " + Posix.quotePath(folder) + " -jar-cache " + Posix.quotePath(folder + "/remoting/jars"));
        new StreamCopyThread("flavorfit agent log " + agent.getNodeName(), command.stderr(), listener.getLogger())
                .start();
        try {
            computer.setChannel(command.stdout(), command.stdin(), listener, new Channel.Listener() {
                @Override
                public void onClosed(Channel channel, @Nullable IOException cause) {
                    close(shell);
                    Runtimes.get().wakeAll();
                }
            });
        } catch (IOException e) {
            command.kill();
            CommandResult check = shell.run(java + " -version", JAVA_CHECK_TIMEOUT);
            throw new IOException(
                    check.exitStatus() == 0
                            ? "the agent did not start: " + e.getMessage() + "; its Java is "
                                    + check.stderr().lines().findFirst().orElse("unknown")
                            : "Java does not run there (" + check.stderr().strip()
                                    + "); install it in the image, or set the template's Java path",
                    e);
        }
    }

    private static void close(@Nullable Shell shell) {
        try {
            if (shell != null) {
                shell.close();
            }
        } catch (IOException e) {
            LOGGER.log(Level.FINE, "Could not close a shell", e);
        }
    }
}
