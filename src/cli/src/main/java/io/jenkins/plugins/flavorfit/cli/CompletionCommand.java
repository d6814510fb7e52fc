package io.jenkins.plugins.flavorfit.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Prints a script with which bash and zsh complete commands and options.",
        footerHeading = "%nExamples:%n",
        footer = "  source <(flavorfit completion)")
final class CompletionCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it
    private CommandSpec command;

    @Override
    public Integer call() {
        CommandSpec root = command.root();
        command.commandLine().getOut().print(picocli.AutoComplete.bash(root.name(), root.commandLine()));
        return Main.DONE;
    }
}
