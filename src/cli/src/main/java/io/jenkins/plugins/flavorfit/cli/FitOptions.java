package io.jenkins.plugins.flavorfit.cli;

import io.jenkins.plugins.flavorfit.engine.fit.FlavorClass;
import io.jenkins.plugins.flavorfit.engine.fit.Overheads;
import io.jenkins.plugins.flavorfit.engine.fit.Template;
import io.jenkins.plugins.flavorfit.engine.quantity.Overhead;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** What may be bought, and how much of it jobs can use. */
final class FitOptions {
    @Option(
            names = "--memory-overhead",
            paramLabel = "SIZE",
            description = "All that is taken off a flavor's memory. Default: 512MiB+3%%.")
    private Overhead memory = Overhead.DEFAULT_MEMORY;

    @Option(
            names = "--disk-overhead",
            paramLabel = "SIZE",
            description = "All that is taken off a flavor's disk. Default: 4GiB.")
    private Overhead disk = Overhead.DEFAULT_DISK;

    @Option(
            names = "--allow",
            paramLabel = "CLASS",
            split = ",",
            description = "Also use flavors of these classes: burstable, metal, accelerator.")
    private List<FlavorClass> allowed = new ArrayList<>();

    Overheads overheads() {
        return new Overheads(memory, disk);
    }

    Template template() {
        return new Template(Template.DEFAULT_NAME, Template.DEFAULT_NAME, Set.copyOf(allowed));
    }

    void describe(Map<String, String> settings) {
        settings.put("Overhead", memory + " of memory, " + disk + " of disk");
        if (!allowed.isEmpty()) {
            settings.put(
                    "Also allowed", allowed.stream().map(FlavorClass::toString).collect(Collectors.joining(", ")));
        }
    }
}
