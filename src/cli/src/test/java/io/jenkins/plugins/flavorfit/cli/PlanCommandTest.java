package io.jenkins.plugins.flavorfit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

public class PlanCommandTest {
    @Rule
    public final Cli cli = new Cli();

    private Path catalog;

    @Before
    public void writeCatalog() throws IOException {
        catalog = cli.file(
                "flavors.csv",
                """
                name,cores,memory_mib,disk_gib,price_per_hour,class
                xlarge,4,15360,40,0.35,
                thrifty,4,15360,40,0.1,burstable
                """);
    }

    @Test
    public void filtersEc2NamesByClassAndPattern() throws Exception {
        Object catalog = cli.file(
                "ec2.csv",
                """
                name,cores,memory_mib,disk_gib,price_per_hour
                t3.large,2,8192,,0.08
                m5.large,2,8192,,0.09
                m5d.large,2,8192,75,0.11
                """);
        for (String[] example : new String[][] {
            {"--include=*", "m5.large"},
            {"--allow=burstable", "t3.large"},
            {"--exclude=M5.*,x*", "m5d.large"},
            {"--include=*d.*", "m5d.large"}
        }) {
            Cli.Answer answer =
                    cli.call("plan", "--catalog", catalog, "--job", "mem=4GB disk=200GB", "--json", example[0]);
            assertThat(answer.json().at("/machines/0/flavor").asText())
                    .as(example[0])
                    .isEqualTo(example[1]);
        }
    }

    @Test
    public void twoSevenGigabyteJobsShareAndTwoFourteensDoNot() throws IOException {
        JsonNode shared =
                plan("--job", "cores=2 mem=7GB", "--job", "cores=2 mem=7GB").json();
        assertThat(shared.at("/machines/0/jobs")).extracting(JsonNode::asText).containsExactlyInAnyOrder("1", "2");
        assertThat(shared.at("/price_per_hour").asDouble()).isEqualTo(0.35);

        Cli.Answer apart = plan("--jobs", cli.file("jobs.csv", "cores,memory\n1,14GB\n1,14GB\n"));
        assertThat(apart.json().findValuesAsText("flavor")).containsExactly("xlarge", "xlarge");
        assertThat(apart.status()).isZero();
    }

    @Test
    public void aJobThatFitsOnlyOnPaperIsUnplaceable() throws IOException {
        Cli.Answer answer = plan("--job", "cores=1 mem=1GB", "--job", "cores=1 mem=16GB");
        assertThat(answer.status()).isEqualTo(1);
        assertThat(answer.json().at("/machines")).hasSize(1);
        assertThat(answer.json().at("/unplaceable/0/job").asText()).isEqualTo("2");
        assertThat(answer.json().at("/unplaceable/0/reason").asText()).startsWith("needs 16 GB of memory");
    }

    @Test
    public void overheadsAndClassesCanBeSet() throws IOException {
        assertThat(plan("--job", "mem=16GB", "--memory-overhead", "0MiB").status())
                .isZero();
        assertThat(plan("--job", "disk=40GiB").status()).isEqualTo(1);
        assertThat(plan("--job", "disk=40GiB", "--disk-overhead", "0MiB").status())
                .isZero();
        assertThat(plan("--job", "mem=1GB", "--allow", "burstable").json().findValuesAsText("flavor"))
                .containsExactly("thrifty");
    }

    @Test
    public void tellsPeopleWhyAndWhatWasDefaulted() {
        assertThat(cli.call("plan", "--catalog", catalog, "--job", "cores=2").out())
                .contains("states no memory, so it gets the default: 2 GiB", "Why: xlarge", "for 0.35 an hour");
    }

    @Test
    public void refusesBadInput() throws IOException {
        cli.refuses("'14' has no unit", "plan", "--catalog", catalog, "--job", "mem=14");
        cli.refuses("give either --job", "plan", "--catalog", catalog);
        cli.refuses("--catalog", "plan", "--job", "mem=1GB");
        cli.refuses("none.csv: cannot be read", "plan", "--catalog", cli.path("none.csv"), "--job", "mem=1GB");
        cli.refuses(
                "j.csv: line 3: cores",
                "plan",
                "--catalog",
                catalog,
                "--jobs",
                cli.file("j.csv", "cores,memory\n1,1G\nx,1G"));
        cli.refuses("Usage: flavorfit");
    }

    private Cli.Answer plan(Object... more) {
        return cli.call(Stream.concat(Stream.of("plan", "--json", "--catalog", catalog), Stream.of(more))
                .toArray());
    }
}
