package io.jenkins.plugins.flavorfit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.Rule;
import org.junit.Test;

public class ImportCommandTest {
    private static final Path SAMPLES = Cli.ROOT.resolve("src/replay/src/test/resources/migration");

    @Rule
    public final Cli cli = new Cli();

    @Test
    public void printsTheResultOrRefusesTheFile() {
        Cli.Answer answer =
                cli.call("import", SAMPLES.resolve("ec2.yaml"), "--catalog", SAMPLES.resolve("flavors.csv"));
        assertThat(answer.status()).isZero();
        assertThat(answer.out()).startsWith("# To do").contains("flavorfitEc2:", "cores=2 mem=3072MiB exclusive");
        cli.refuses("absent.yaml: cannot be read", "import", cli.path("absent.yaml"));
        cli.refuses("there is no amazonEC2 or openstack entry", "import", SAMPLES.resolve("flavors.csv"));
    }
}
