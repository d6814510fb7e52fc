package io.jenkins.plugins.flavorfit.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

/** Our peers against the benchmark's own models of them, which run here on a real CI log. */
public class PeersSharedTest {
    private static final String MODELS =
            """
            import sys
            from pathlib import Path
            from model import write_trace
            from peers import replay_all
            from workloads import SOURCES, cut, write_catalog
            flavors = write_catalog("ec2", Path(sys.argv[1]))
            jobs = cut(SOURCES["ci-actions"](), flavors)[:600]
            write_trace(jobs, Path(sys.argv[2]))
            for name, (bill, hours) in replay_all(jobs, flavors).items():
                print(*name.split("/"), bill, hours * 3600 / len(jobs))
            """;

    @Rule
    public final Cli cli = new Cli();

    @Test
    public void billsAndWaitsAgree() throws IOException, InterruptedException {
        Path catalog = cli.path("catalog.csv");
        Path trace = cli.path("trace.csv");
        Process models = new ProcessBuilder("python3", "-B", "-c", MODELS, catalog.toString(), trace.toString())
                .directory(Cli.ROOT.resolve("../shared/bench").toFile())
                .redirectErrorStream(true)
                .start();
        List<String> setUps = models.inputReader().lines().toList();
        assertThat(models.waitFor()).as("%s", setUps).isZero();
        assertThat(setUps).hasSize(9);
        for (String setUp : setUps) {
            String[] words = setUp.split(" ", -1);
            JsonNode ours = cli.call(
                            "simulate",
                            "--json",
                            "--trace",
                            trace,
                            "--catalog",
                            catalog,
                            "--policy",
                            words[0],
                            "--idle",
                            words[1])
                    .json();
            assertThat(ours.get("cost").asDouble())
                    .as(setUp)
                    .isCloseTo(Double.parseDouble(words[2]), withinPercentage(2));
            assertThat(ours.get("wait_mean").asDouble())
                    .as(setUp)
                    .isCloseTo(Double.parseDouble(words[3]), withinPercentage(2));
        }
    }
}
