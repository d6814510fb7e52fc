package io.jenkins.plugins.flavorfit.engine.quantity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quicktheories.QuickTheory.qt;
import static org.quicktheories.generators.SourceDSL.longs;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.Test;

public class DurationsTest {
    @Test
    public void readsEverySpelling() {
        Map.of(
                        "90", 90_000L,
                        "90s", 90_000L,
                        "0.25", 250L,
                        "250ms", 250L,
                        "1h30m", 5_400_000L,
                        "1H 30MIN", 5_400_000L,
                        "1.5h", 5_400_000L,
                        "01:30:00", 5_400_000L,
                        "48:00:00", 172_800_000L,
                        "2-00:00:01", 172_801_000L)
                .forEach((text, millis) ->
                        assertThat(Durations.parseMillis(text)).as(text).isEqualTo(millis));
    }

    @Test
    public void refusesWhatIsAmbiguousOrNoDuration() {
        for (String text : List.of("", "1:30", "1h30", "-5", "00:61:00", "5 weeks", "x1h", "1h!", "NaN")) {
            assertThatThrownBy(() -> Durations.parseMillis(text))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContainingAll("'" + text + "'", "write 90s");
        }
    }

    @Test
    public void refusesWhatCouldOverflow() {
        for (String text : List.of("999999999999999d", "999999-999999999:00:00", "999999999999999")) {
            assertThatThrownBy(() -> Durations.parseMillis(text)).hasMessageContaining("at most 100 years");
        }
    }

    @Test
    public void showsAtMostTwoUnits() {
        assertThat(Stream.of("0", "59.6", "90", "1h30m20s", "1d2h3m")
                        .map(text -> Durations.format(Durations.parseMillis(text))))
                .containsExactly("0 s", "1 min", "1 min 30 s", "1 h 30 min", "1 d 2 h");
    }

    @Test
    public void allSpellingsOfOneDurationAgree() {
        qt().withFixedSeed(1).forAll(longs().between(0, 100_000_000)).checkAssert(seconds -> {
            for (String format : List.of("%d-%02d:%02d:%02d", "%dd%dh%dm%ds")) {
                String text = String.format(
                        Locale.ROOT, format, seconds / 86400, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
                assertThat(Durations.parseMillis(text))
                        .isEqualTo(seconds * 1000)
                        .isEqualTo(Durations.parseMillis(seconds.toString()));
            }
        });
    }
}
