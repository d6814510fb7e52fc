package io.jenkins.plugins.flavorfit.engine.pack;

import static io.jenkins.plugins.flavorfit.engine.Samples.SMALL;
import static io.jenkins.plugins.flavorfit.engine.Samples.XLARGE;
import static io.jenkins.plugins.flavorfit.engine.Samples.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quicktheories.QuickTheory.qt;
import static org.quicktheories.generators.SourceDSL.longs;

import io.jenkins.plugins.flavorfit.engine.Samples;
import io.jenkins.plugins.flavorfit.engine.fit.Catalog;
import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Overheads;
import io.jenkins.plugins.flavorfit.engine.fit.Resources;
import io.jenkins.plugins.flavorfit.engine.fit.Template;
import io.jenkins.plugins.flavorfit.engine.plan.Decision;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.Test;

/** What any packer must get right. */
public class BatchPlanTest {
    @Test
    public void twoJobsOf7GbShareAnXlargeAndTwoOf14GbDoNot() {
        assertThat(plan(List.of(job("a", "mem=7GB"), job("b", "mem=7GB")), List.of(XLARGE))
                        .launches())
                .hasSize(1);
        assertThat(plan(List.of(job("a", "mem=14GB"), job("b", "mem=14GB")), List.of(XLARGE))
                        .launches())
                .hasSize(2);
    }

    @Test
    public void theReasonSaysWhenADiskWasUnknown() {
        List<Job> jobs = List.of(job("a", "disk=50GB"));
        assertThat(plan(jobs, List.of(SMALL)).launches().get(0).reason().text()).contains("disk is unknown");
        assertThat(plan(jobs, List.of(SMALL.withDisk(Size.gib(80))))
                        .launches()
                        .get(0)
                        .reason()
                        .text())
                .doesNotContain("unknown");
    }

    @Test
    public void everyJobIsPlannedOnceWithinCapacityAndNoDearerThanAlone() {
        qt().withFixedSeed(1).withExamples(300).forAll(longs().all()).checkAssert(seed -> {
            Random random = new Random(seed);
            List<Flavor> flavors = Samples.randomFlavors(random);
            List<Job> jobs = IntStream.range(0, 15)
                    .mapToObj(id -> Samples.randomJob("j" + id, random))
                    .toList();
            BatchPlan plan = plan(jobs, flavors);

            List<Job> planned = new ArrayList<>();
            for (Decision.Launch launch : plan.launches()) {
                planned.addAll(launch.jobs());
                Resources sum = launch.jobs().stream().map(Job::needs).reduce(Resources.NONE, Resources::plus);
                assertThat(Overheads.DEFAULT.usable(launch.offer().flavor()).holds(sum))
                        .isTrue();
                assertThat(launch.jobs().stream().map(Job::scope).distinct()).hasSize(1);
                assertThat(launch.jobs())
                        .allMatch(job ->
                                !job.demand().exclusive() || launch.jobs().size() == 1);
            }
            for (Decision.Refuse refusal : plan.refusals()) {
                planned.add(refusal.job());
                assertThat(flavors).noneMatch(flavor -> Overheads.DEFAULT
                        .usable(flavor)
                        .holds(refusal.job().needs()));
            }
            assertThat(planned).containsExactlyInAnyOrderElementsOf(jobs);
            double alone = jobs.stream()
                    .mapToDouble(job -> plan(List.of(job), flavors).pricePerHour())
                    .sum();
            assertThat(plan.pricePerHour()).isLessThanOrEqualTo(alone + 1e-5);
        });
    }

    private static BatchPlan plan(List<Job> jobs, List<Flavor> flavors) {
        return BatchPlan.of(jobs, Catalog.of(Template.of(Template.DEFAULT_NAME), flavors, Overheads.DEFAULT));
    }
}
