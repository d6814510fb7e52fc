package io.jenkins.plugins.flavorfit.cli.run;

import io.jenkins.plugins.flavorfit.clouds.shell.Probe;
import io.jenkins.plugins.flavorfit.clouds.shell.Shell;
import io.jenkins.plugins.flavorfit.engine.cloud.Console;
import io.jenkins.plugins.flavorfit.engine.fit.Measurement;
import io.jenkins.plugins.flavorfit.engine.plan.Machine;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;

/** The way onto each machine that is up. */
final class Shells {

    private final Site site;
    private final Map<String, Shell> open = new ConcurrentHashMap<>();

    Shells(Site site) {
        this.site = site;
    }

    /** Logs in, or checks that the machine still answers. */
    Measurement connect(Machine machine, Console console) throws IOException, InterruptedException {
        Shell shell = open.get(machine.id());
        if (shell == null) {
            shell = site.connect(machine.id(), Objects.requireNonNull(machine.address()), console);
            open.put(machine.id(), shell);
        }
        return site.isMeasurable() ? Probe.measure(shell, workDirectory(machine)) : Measurement.NONE;
    }

    String workDirectory(Machine machine) {
        return site.workDirectory(machine.id(), Objects.requireNonNull(machine.address()));
    }

    Shell of(Machine machine) {
        return Objects.requireNonNull(open.get(machine.id()));
    }

    void close(String machineId) {
        Shell shell = open.remove(machineId);
        if (shell != null) {
            Threads.start("close " + machineId, () -> IOUtils.closeQuietly(shell));
        }
    }
}
