package io.jenkins.plugins.flavorfit.clouds.ssh;

import io.jenkins.plugins.flavorfit.engine.cloud.CloudException;
import io.jenkins.plugins.flavorfit.engine.cloud.Console;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Pins a machine's first host key only if its console agrees. The console is read during the first handshake, so once
 * SSH is up and not at each attempt before.
 *
 * @param strict whether a console that shows no key refuses the connection, instead of leaving the key to be trusted
 */
public record ConsoleCheckedPins(HostKeyPins pins, Console console, boolean strict) implements HostKeyPins {
    private static final Pattern SECTION =
            Pattern.compile("(?s)-----BEGIN SSH HOST KEY KEYS-----(.*?)-----END SSH HOST KEY KEYS-----");
    /** Kernel messages and time stamps may stand before a key. */
    private static final Pattern KEY =
            Pattern.compile("\\b(?:ssh-(?:ed25519|rsa)|ecdsa-sha2-nistp\\d+) AAAA[A-Za-z0-9+/]+=*");
    /** A console can lag by minutes, and each look at it is a call to the cloud. */
    private static final long PAUSE_MILLIS = 5000;

    @Override
    public @Nullable String pinned(String machineId) {
        return pins.pinned(machineId);
    }

    @Override
    public String pinIfAbsent(String machineId, String hostKey) throws IOException {
        if (pinned(machineId) == null) {
            check(machineId, hostKey);
        }
        return pins.pinIfAbsent(machineId, hostKey);
    }

    private void check(String machineId, String hostKey) throws IOException {
        List<String> shown = List.of();
        String silence = "its console shows no host key yet";
        try {
            shown = keysIn(console.read());
        } catch (CloudException e) {
            silence = "its console cannot be read (" + e.getMessage() + ")";
        }
        if (!shown.isEmpty() && !shown.contains(hostKey)) {
            throw new HostKeyException("The host key of " + machineId
                    + " is not among those on its console, so another machine may be answering. It is " + hostKey);
        }
        if (shown.isEmpty() && strict) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PAUSE_MILLIS));
            throw new IOException("The host key of " + machineId + " cannot be checked: " + silence);
        }
    }

    /** As cloud-init prints them. Outside that section a console may show users' keys. */
    static List<String> keysIn(String consoleOutput) {
        return SECTION.matcher(consoleOutput)
                .results()
                .flatMap(section -> KEY.matcher(section.group(1)).results())
                .map(MatchResult::group)
                .toList();
    }
}
