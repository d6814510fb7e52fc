package io.jenkins.plugins.flavorfit.clouds.ssh;

import io.jenkins.plugins.flavorfit.clouds.shell.RunningCommand;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import net.schmizz.sshj.connection.channel.direct.Session;
import net.schmizz.sshj.connection.channel.direct.Signal;

/** A command in an SSH session. */
record SshCommand(Session.Command command) implements RunningCommand {
    private static final int KILLED = 128;

    @Override
    public OutputStream stdin() {
        return command.getOutputStream();
    }

    @Override
    public InputStream stdout() {
        return command.getInputStream();
    }

    @Override
    public InputStream stderr() {
        return command.getErrorStream();
    }

    @Override
    public int waitFor() throws IOException, InterruptedException {
        try {
            command.join();
        } catch (IOException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            throw new IOException("The SSH connection was lost while a command ran: " + e.getMessage(), e);
        }
        Integer status = command.getExitStatus();
        Signal signal = command.getExitSignal();
        if (status == null && signal == null) {
            throw new IOException("The SSH session ended without the command's exit status");
        }
        return status != null ? status : KILLED + number(signal);
    }

    /** OpenSSH 7.9 and newer pass the signal to the command's whole process group. */
    @Override
    public void kill() throws IOException {
        if (command.isOpen()) {
            command.signal(Signal.KILL);
        }
    }

    private static int number(Signal signal) {
        return switch (signal) {
            case HUP -> 1;
            case INT -> 2;
            case QUIT -> 3;
            case ILL -> 4;
            case ABRT -> 6;
            case FPE -> 8;
            case KILL -> 9;
            case USR1 -> 10;
            case SEGV -> 11;
            case USR2 -> 12;
            case PIPE -> 13;
            case ALRM -> 14;
            case TERM -> 15;
            case UNKNOWN -> 0;
        };
    }
}
