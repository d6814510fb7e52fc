package io.jenkins.plugins.flavorfit.cli;

import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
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

    /** Null unless a person watches a terminal that can be drawn on. */
    @Nullable
    Display display(int replays, boolean watching) {
        if (json || !isInteractive() || "dumb".equals(System.getenv("TERM"))) {
            return null;
        }
        return new Display(
                command.commandLine().getOut(), command.usageMessage().width(), replays, watching);
    }

    /** Java 22 to 24 have a console even in a pipe, and a method that tells the two apart. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean isInteractive() {
        java.io.Console console = System.console();
        try {
            return console != null
                    && (Runtime.version().feature() < 22
                            || (boolean)
                                    console.getClass().getMethod("isTerminal").invoke(console));
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }

    /** For people only. */
    void say(String line) {
        if (!json) {
            command.commandLine().getOut().println(printable(line));
        }
    }

    /** One of the settings, in a table for people. */
    void show(String name, String value) {
        say(String.format(Locale.ROOT, "%-12s %s", name, value));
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
