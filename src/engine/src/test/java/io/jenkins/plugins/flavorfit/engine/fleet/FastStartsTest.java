package io.jenkins.plugins.flavorfit.engine.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.jenkins.plugins.flavorfit.engine.Reason;
import io.jenkins.plugins.flavorfit.engine.Samples;
import io.jenkins.plugins.flavorfit.engine.model.BuildRequest;
import io.jenkins.plugins.flavorfit.engine.model.Demand;
import io.jenkins.plugins.flavorfit.engine.model.Flavor;
import io.jenkins.plugins.flavorfit.engine.model.Machine;
import io.jenkins.plugins.flavorfit.engine.model.PoolPolicy;
import io.jenkins.plugins.flavorfit.engine.model.SpareRoom;
import io.jenkins.plugins.flavorfit.engine.model.Template;
import io.jenkins.plugins.flavorfit.engine.provider.Failure;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import io.jenkins.plugins.flavorfit.engine.quantity.WeeklyHours;
import io.jenkins.plugins.flavorfit.engine.spec.CloudSpec;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.Test;

/** Spare room, stopped machines and trials. The clock starts on a Thursday at midnight. */
public class FastStartsTest {
    private static final Flavor FLAVOR = Flavor.of("f", 4, Size.gib(16))
            .withPrice(0.2)
            .onVolume(Size.gib(40), new Flavor.Volume(Size.gib(100), 1e-4));
    private static final PoolPolicy STOPPING = PoolPolicy.NONE.withMaxStopped(1);

    @Test
    public void spareRoomIsFreeThroughItsHoursAndOnlyThen() {
        Rig rig = rig(PoolPolicy.NONE.withSpare(spare("2 cores=4 Mon-Thu 8-18", ZoneOffset.UTC)));
        rig.runFor(7 * Durations.HOUR + 55 * Durations.MINUTE);
        assertThat(rig.cloud.servers).isEmpty();
        rig.runFor(5 * Durations.MINUTE);
        assertThat(idle(rig)).isEqualTo(2);

        rig.submit(build("a"), Durations.HOUR);
        rig.runFor(5 * Durations.MINUTE);
        assertThat(rig.starts.get("a").at()).isEqualTo(8 * Durations.HOUR);
        assertThat(idle(rig)).isEqualTo(2);
        rig.runFor(9 * Durations.HOUR);
        assertThat(rig.cloud.servers).hasSize(2);
        rig.runFor(17 * Durations.HOUR);
        assertThat(rig.cloud.servers).isEmpty();
        assertThat(rig.cloud.launchedFlavors).hasSize(3);
    }

    @Test
    public void hoursMayCrossMidnightAndAChangeOfClocks() {
        WeeklyHours hours =
                spare("1 sat 22:30-6", ZoneId.of("Europe/Berlin")).get(0).hours();
        assertThat(hours.at(millis("2026-03-29T03:00:00Z")))
                .isEqualTo(new WeeklyHours.Span(millis("2026-03-28T21:30:00Z"), millis("2026-03-29T04:00:00Z")));
        assertThat(hours.startingAt(millis("2026-03-28T21:00:00Z")).at(0).from())
                .isEqualTo(30 * Durations.MINUTE);
        Map.of(
                        "cores=4",
                        "begin each line",
                        "2 8-25",
                        "not a span",
                        "2 Mon-Frx",
                        "not a day",
                        "2 8-9 10-11",
                        "twice",
                        "2 weekdays",
                        "not a requirement")
                .forEach((text, message) ->
                        assertThatThrownBy(() -> spare(text, ZoneOffset.UTC)).hasMessageContaining(message));
    }

    @Test
    public void aStoppedMachineCostsItsDiskAndStartsInPlaceOfANewOneAlsoAfterARestart() {
        Rig rig = stoppedAfterOneBuild();
        assertThat(rig.reconciler.machines().get(0).offer().flavor().priceOrZero())
                .isCloseTo(0.004, within(1e-9));
        rig.restart(spec(STOPPING));
        rig.runFor(10 * Durations.MINUTE);

        rig.submit(build("b"), Durations.MINUTE);
        rig.runFor(20 * Durations.SECOND);
        assertThat(rig.machineOf("b")).isEqualTo("m1");
        assertThat(rig.cloud.launchedFlavors).hasSize(1);
    }

    @Test
    public void itGoesOnceItsDiskHasCostWhatAStartSaves() {
        // A start saves about 45 s at 1.2 an hour, which pays for the disk for nearly four hours.
        Rig rig = stoppedAfterOneBuild();
        rig.runFor(3 * Durations.HOUR);
        assertThat(rig.cloud.servers).hasSize(1);
        rig.runFor(Durations.HOUR);
        assertThat(rig.cloud.servers).isEmpty();
    }

    @Test
    public void whatCannotBeStoppedOrStartedIsDeleted() {
        Rig rig = stoppedAfterOneBuild();
        rig.cloud.startsFail = true;
        rig.cloud.stopsFail = true;
        rig.submit(build("b"), Durations.MINUTE);
        rig.runFor(30 * Durations.MINUTE);
        assertThat(rig.machineOf("b")).isEqualTo("m2");
        assertThat(rig.cloud.servers).isEmpty();
    }

    @Test
    public void stoppedMachinesGiveUpAsMuchQuotaAsABuildNeeds() {
        Rig rig = rig(PoolPolicy.NONE.withMaxStopped(2));
        rig.cloud.hiddenQuotaCores = 8;
        rig.submit(build("a"), Durations.HOUR);
        rig.submit(build("b"), Durations.HOUR);
        rig.runFor(80 * Durations.MINUTE);
        assertThat(rig.cloud.stopped).hasSize(2);

        rig.submit(Samples.build("stranger", "cores=4 mem=1GB", "another folder"), Durations.HOUR);
        rig.runFor(2 * Durations.MINUTE);
        assertThat(rig.machineOf("stranger")).isNotIn("m1", "m2");
        assertThat(rig.cloud.servers).hasSize(2);
    }

    @Test
    public void aQuotaOnSpotMachinesCostsNoStoppedOne() {
        Flavor spot = Flavor.of("spot", 4, Size.gib(16)).withDisk(Size.gib(40)).asSpot(0.05);
        Rig rig = new Rig(spec(STOPPING.withMaxMachines(1)), List.of(FLAVOR, spot));
        rig.cloud.failures.put(spot.name(), Failure.Kind.QUOTA);
        rig.submit(build("a"), Durations.MINUTE);
        rig.runFor(15 * Durations.MINUTE);
        assertThat(rig.cloud.stopped).containsExactly(rig.machineOf("a"));

        rig.submit(Samples.build("b", "cores=4 mem=1GB", "other"), Samples.build("c", "cores=4 mem=1GB", "other"));
        rig.runFor(2 * Durations.MINUTE);
        assertThat(rig.starts).containsOnlyKeys("a", "b");
        assertThat(rig.cloud.servers).containsKey(rig.machineOf("a"));
    }

    @Test
    public void aStoppedMachineGoesWhenItsTemplateChangesAlsoDuringARestart() {
        Rig rig = stoppedAfterOneBuild();
        rig.reconciler.revise(Template.DEFAULT_NAME, "first");
        rig.runFor(Durations.MINUTE);
        rig.restart(spec(STOPPING));
        rig.reconciler.revise(Template.DEFAULT_NAME, "first");
        rig.runFor(Durations.MINUTE);
        assertThat(rig.cloud.servers).hasSize(1);

        rig.restart(spec(STOPPING));
        rig.reconciler.revise(Template.DEFAULT_NAME, "second");
        rig.runFor(Durations.MINUTE);
        assertThat(rig.cloud.servers).isEmpty();
    }

    @Test
    public void aMachineThatRunsWhileItsTemplateChangesFinishesItsBuildAndIsNotStopped() {
        Rig rig = rig(STOPPING);
        rig.reconciler.revise(Template.DEFAULT_NAME, "first");
        rig.submit(build("a"), Durations.HOUR);
        rig.runFor(10 * Durations.MINUTE);
        rig.reconciler.revise(Template.DEFAULT_NAME, "second");
        rig.runFor(45 * Durations.MINUTE);
        assertThat(rig.cloud.servers).containsOnlyKeys("m1");
        rig.runFor(25 * Durations.MINUTE);
        assertThat(rig.cloud.servers).isEmpty();
    }

    @Test
    public void oneThatSomebodyHasStartedIsDeleted() {
        Rig rig = stoppedAfterOneBuild();
        rig.cloud.stopped.clear();
        rig.runFor(10 * Durations.MINUTE);
        assertThat(rig.cloud.servers).isEmpty();
    }

    @Test
    public void aMachineOfAReplacedImageIsRenewedOnceItsBuildHasEnded() {
        Rig rig = rig(new PoolPolicy(1, Demand.DEFAULT, Durations.NEVER, Integer.MAX_VALUE));
        rig.submit(build("a"), Durations.HOUR);
        rig.cloud.outdated.add("m1");
        rig.runFor(50 * Durations.MINUTE);
        assertThat(rig.cloud.servers).containsKey("m1");
        rig.runFor(20 * Durations.MINUTE);
        assertThat(rig.cloud.servers).containsOnlyKeys("m2");
    }

    @Test
    public void aTrialIsKeptForTenMinutesWithinTheCaps() {
        Rig rig = rig(PoolPolicy.NONE.withMaxMachines(1));
        rig.runFor(Durations.MINUTE);
        Reason why = new Reason.Stated("a trial");
        rig.reconciler.launchTrial(Template.DEFAULT_NAME, why);
        assertThatThrownBy(() -> rig.reconciler.launchTrial(Template.DEFAULT_NAME, why))
                .hasMessage("template default is at its cap of 1 machine");
        rig.runFor(10 * Durations.MINUTE);
        assertThat(idle(rig)).isOne();
        rig.runFor(2 * Durations.MINUTE);
        assertThat(rig.cloud.servers).isEmpty();
    }

    private static Rig stoppedAfterOneBuild() {
        Rig rig = rig(STOPPING);
        rig.submit(build("a"), Durations.MINUTE);
        rig.runFor(15 * Durations.MINUTE);
        assertThat(rig.cloud.stopped).containsExactly("m1");
        return rig;
    }

    private static long millis(String moment) {
        return Instant.parse(moment).toEpochMilli();
    }

    private static List<SpareRoom> spare(String text, ZoneId zone) {
        return SpareRoom.parse(text, zone, stated -> stated.over(Demand.DEFAULT));
    }

    private static long idle(Rig rig) {
        return rig.reconciler.machines().stream().filter(Machine::isIdle).count();
    }

    private static CloudSpec spec(PoolPolicy pool) {
        return CloudSpec.of(Template.of(Template.DEFAULT_NAME).with(pool)).with(Samples.tuning(1, Rig.MAX_IDLE, false));
    }

    private static Rig rig(PoolPolicy pool) {
        return new Rig(spec(pool), List.of(FLAVOR));
    }

    private static BuildRequest build(String id) {
        return BuildRequest.of(id, Demand.of(4, Size.gib(1)));
    }
}
