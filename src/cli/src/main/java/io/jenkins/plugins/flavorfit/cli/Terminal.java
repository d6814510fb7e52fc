package io.jenkins.plugins.flavorfit.cli;

import java.util.function.Supplier;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Where words go. With {@code --json}, standard output is kept for the one object. */
final class Terminal {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\t]]");

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it
    private CommandSpec command;

    @Option(names = "--json", description = "Print one JSON object, and nothing else, on standard output.")
    private boolean json;

    boolean wantsJson() {
        return json;
    }

    /** For people only. */
    void say(String line) {
        if (!json) {
            command.commandLine().getOut().println(printable(line));
        }
    }

    /** Worth keeping in a script's log as well. */
    void log(String line) {
        (json ? command.commandLine().getErr() : command.commandLine().getOut()).println(printable(line));
    }

    /** For scripts only. */
    void answer(Supplier<String> object) {
        if (json) {
            command.commandLine().getOut().println(object.get());
        }
    }

    /** Names from a file must not move the cursor or forge a line. */
    static String printable(String text) {
        return CONTROL.matcher(text).replaceAll(" ");
    }
}
