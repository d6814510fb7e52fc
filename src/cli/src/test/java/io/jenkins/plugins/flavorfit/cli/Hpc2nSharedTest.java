package io.jenkins.plugins.flavorfit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.Rule;
import org.junit.Test;

public class Hpc2nSharedTest {
    private static final Path DATA = Cli.ROOT.resolve("../shared/data");

    @Rule
    public final Cli cli = new Cli();

    @Test
    public void replaysEveryRecord() throws IOException {
        Cli.Answer answer = cli.call(
                "simulate",
                "--json",
                "--out",
                cli.out(),
                "--trace",
                DATA.resolve("traces/swf/HPC2N-2002-2.1-cln.swf"),
                "--catalog",
                DATA.resolve("catalogs/ec2-us-east-1.csv"));
        assertThat(answer.err()).isEmpty();
        JsonNode summary = answer.json();
        assertThat(cli.column("jobs.csv", "status")).hasSize(20_000).containsOnly("done");
        assertThat(summary.get("skipped").asInt()).isZero();
        // The log's source counts 14,041 records with a memory request.
        assertThat(summary.get("assumed")).extracting(JsonNode::asInt).satisfies(counts -> assertThat(
                        counts.stream().mapToInt(count -> count).sum())
                .isEqualTo(20_000 - 14_041));
        assertThat(summary.get("lower_bound").asDouble())
                .isBetween(1.0, summary.get("cost").asDouble());
        assertThat(Files.size(cli.out().resolve("report.html"))).isLessThan(5_000_000);
    }
}
