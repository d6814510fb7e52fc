package io.jenkins.plugins.flavorfit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

public class QueueOptionsTest {
    @Rule
    public final Cli cli = new Cli();

    @Test
    public void theExampleReplaysOnABatchQueueUnderEachPolicy() throws IOException {
        JsonNode all = cli.call(
                        "simulate",
                        "--json",
                        "--queue-delay",
                        "5m",
                        "--compare",
                        "policy=coasters,per-job",
                        "--out",
                        cli.out())
                .json()
                .get("comparison");

        assertThat(all).extracting(one -> one.get("name").asText()).containsExactly("fit", "coasters", "per-job");
        assertThat(all.get(2).get("wait_mean").asDouble()).isEqualTo(300);
        assertThat(all.get(0).get("wait_mean").asDouble()).isLessThan(300);
        assertThat(cli.column("machines.csv", "machine")).isNotEmpty().allMatch(name -> name.matches("m\\d+-n\\d+"));
    }

    @Test
    public void aLargerRequestWaitsLonger() throws IOException {
        Path trace = cli.file("trace.csv", "submit,runtime,cores,memory,walltime\n0,60,1,1GB,98m\n");
        Path catalog = cli.file("nodes.csv", "name,cores,memory_mib\nnode,4,8192\n");

        // 98 minutes, the reserve and a minute for the agent.
        assertThat(cli.call(
                                "simulate",
                                "--json",
                                "--trace",
                                trace,
                                "--catalog",
                                catalog,
                                "--queue-delay",
                                "1m",
                                "--queue-delay-share",
                                "10%",
                                "--policy",
                                "per-job")
                        .json()
                        .get("wait_mean")
                        .asDouble())
                .isEqualTo(60 + 600);
    }

    @Test
    public void aJobThatOutlastsTheLongestBlockFailsThereOnceAndIsPaidFor() throws IOException {
        Path trace = cli.file("trace.csv", "submit,runtime,cores,memory\n0,3h,1,1GB\n0,1m,1,1GB\n");
        Path catalog = cli.file("nodes.csv", "name,cores,memory_mib,price_per_hour\nnode,4,16384,1\n");
        for (String policy : List.of("fit", "coasters", "per-job")) {
            JsonNode summary = cli.call(
                            "simulate",
                            "--json",
                            "--trace",
                            trace,
                            "--catalog",
                            catalog,
                            "--queue-delay",
                            "1m",
                            "--max-walltime",
                            "1h",
                            "--policy",
                            policy,
                            "--block-spread",
                            "50%",
                            "--out",
                            cli.out())
                    .json();

            assertThat(cli.column("jobs.csv", "status")).as(policy).containsExactly("failed", "done");
            assertThat(summary.get("machine_hours").asDouble()).as(policy).isBetween(1.0, 2.0);
        }
    }

    @Test
    public void optionsOfTheWrongKindAreRefused() {
        cli.refuses("--max-walltime must be 1m", "simulate", "--queue-delay", "1m", "--max-walltime", "0s");
        cli.refuses("add --queue-delay", "simulate", "--policy", "coasters");
        cli.refuses("need --queue-delay", "simulate", "--max-blocks", "3");
        cli.refuses("is for a cloud", "simulate", "--queue-delay", "1m", "--policy", "karpenter");
        cli.refuses("--boot is for a cloud", "simulate", "--queue-delay", "1m", "--boot", "1m");
        cli.refuses("--today is for a cloud", "simulate", "--queue-delay", "1m", "--today");
        cli.refuses("granularity must be from 1", "simulate", "--queue-delay", "1m", "--granularity", "9");
    }
}
