package io.jenkins.plugins.flavorfit.clouds.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.flavorfit.engine.cloud.CloudException;
import io.jenkins.plugins.flavorfit.engine.cloud.Console;
import io.jenkins.plugins.flavorfit.engine.cloud.Failure;
import java.io.IOException;
import org.junit.Test;

public class ConsoleCheckedPinsTest {
    private static final String HOST = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHost";
    private static final String USER = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIUser";
    private static final String CONSOLE = "ci-info: " + USER + "\r\n-----BEGIN SSH HOST KEY KEYS-----\r\n[  9.1] ec2: "
            + HOST + " root@m\r\nssh-rsa AAAAB3+/== root@m\r\n-----END SSH HOST KEY KEYS-----\r\n";

    private final HostKeyPins pins = HostKeyPins.inMemory();

    @Test
    public void onlyAKeyFromTheConsolesHostKeysIsPinned() throws IOException {
        HostKeyPins checked = new ConsoleCheckedPins(pins, () -> CONSOLE, false);

        assertThatThrownBy(() -> checked.pinIfAbsent("m", USER)).isInstanceOf(HostKeyException.class);
        assertThat(pins.pinned("m")).isNull();
        assertThat(checked.pinIfAbsent("m", HOST)).isEqualTo(HOST);
        assertThat(ConsoleCheckedPins.keysIn(CONSOLE)).containsExactly(HOST, "ssh-rsa AAAAB3+/==");
    }

    @Test
    public void aSilentConsoleIsWaitedForOnlyInStrictMode() throws IOException {
        Console forbidden = () -> {
            throw new CloudException(Failure.Kind.REFUSED, "not allowed");
        };

        assertThatThrownBy(() -> new ConsoleCheckedPins(pins, forbidden, true).pinIfAbsent("m", HOST))
                .isExactlyInstanceOf(IOException.class)
                .hasMessageContaining("not allowed");
        assertThat(new ConsoleCheckedPins(pins, forbidden, false).pinIfAbsent("m", HOST))
                .isEqualTo(HOST);
        assertThat(new ConsoleCheckedPins(pins, forbidden, true).pinIfAbsent("m", USER))
                .isEqualTo(HOST);
    }
}
