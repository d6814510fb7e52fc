package io.jenkins.plugins.flavorfit.cli.run;

import io.jenkins.plugins.flavorfit.clouds.shell.Shell;
import io.jenkins.plugins.flavorfit.clouds.ssh.ConsoleCheckedPins;
import io.jenkins.plugins.flavorfit.clouds.ssh.HostKeyPins;
import io.jenkins.plugins.flavorfit.clouds.ssh.SshSettings;
import io.jenkins.plugins.flavorfit.clouds.ssh.SshShell;
import io.jenkins.plugins.flavorfit.engine.cloud.Console;
import io.jenkins.plugins.flavorfit.engine.cloud.Provider;
import java.io.IOException;

/** Machines of a real cloud, reached over SSH. */
public final class SshSite implements Site {
    private final Provider provider;
    private final SshSettings ssh;
    private final HostKeyPins pins = HostKeyPins.inMemory();

    public SshSite(Provider provider, SshSettings ssh) {
        this.provider = provider;
        this.ssh = ssh;
    }

    @Override
    public Provider provider() {
        return provider;
    }

    @Override
    public Shell connect(String machineId, String address, Console console) throws IOException {
        return SshShell.connect(machineId, address, ssh, new ConsoleCheckedPins(pins, console, false));
    }

    @Override
    public boolean isMeasurable() {
        return true;
    }
}
