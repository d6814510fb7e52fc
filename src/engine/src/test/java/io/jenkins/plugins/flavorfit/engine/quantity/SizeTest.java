package io.jenkins.plugins.flavorfit.engine.quantity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.quicktheories.QuickTheory.qt;
import static org.quicktheories.generators.SourceDSL.integers;
import static org.quicktheories.generators.SourceDSL.longs;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.Test;

public class SizeTest {
    @Test
    public void unitsEndingInBArePowersOf1000() {
        assertThat(Stream.of("1B", "1kB", "1MB", "14GB", "1TB")
                        .map(text -> Size.parse(text).bytes()))
                .containsExactly(1L, 1000L, 1_000_000L, 14_000_000_000L, 1_000_000_000_000L);
    }

    @Test
    public void allOtherUnitsArePowersOf1024() {
        for (String ending : List.of("iB", "i", "")) {
            assertThat(Stream.of("1K", "1M", "1G", "1T")
                            .map(text -> Size.parse(text + ending).bytes()))
                    .containsExactly(1L << 10, 1L << 20, 1L << 30, 1L << 40);
        }
    }

    @Test
    public void letterCaseAndBlanksDoNotMatter() {
        assertThat(Size.parse(" 14 gb ")).isEqualTo(Size.parse("14GB"));
        assertThat(Size.parse("512MIB")).isEqualTo(Size.mib(512));
    }

    @Test
    public void fractionsAreExactAndNeverRoundedDown() {
        assertThat(Size.parse("1.5GiB")).isEqualTo(Size.mib(1536));
        assertThat(Size.parse("16.1GB").bytes()).isEqualTo(16_100_000_000L);
        assertThat(Size.parse(".1KiB").bytes()).isEqualTo(103);
    }

    @Test
    public void anErrorQuotesTheTextAndSaysWhatToWrite() {
        Map.of(
                        "14", "has no unit; write 14GB, 14GiB or 14MiB",
                        "14gigs", "unknown unit",
                        "", "such as 14GB",
                        "GB", "such as 14GB",
                        "-1GB", "such as 14GB",
                        "1,5GB", "such as 14GB",
                        "1025TiB", "at most 1024TiB",
                        "99999999999999999999TB", "at most 1024TiB")
                .forEach((text, advice) -> assertThatThrownBy(() -> Size.parse(text))
                        .isInstanceOf(BadInputException.class)
                        .hasMessageContainingAll("'" + text + "'", advice));
    }

    @Test
    public void itIsShownInTheUnitInWhichItWasWritten() {
        for (String text : List.of("14 GB", "1.5 GB", "2 GiB", "1536 MiB", "500 MB", "15 GiB")) {
            assertThat(Size.parse(text)).hasToString(text);
        }
    }

    @Test
    public void memoryRoundsDownAndVolumesRoundUp() {
        assertThat(Size.parse("14GB").toMib()).isEqualTo(13351);
        assertThat(Size.parse("50GB").toGibCeiling()).isEqualTo(47);
        assertThat(Size.gib(50).toGibCeiling()).isEqualTo(50);
    }

    @Test
    public void whatIsShownReadsBackWithinHalfAPercent() {
        qt().withFixedSeed(1)
                .forAll(longs().between(0, 1L << 49), integers().between(0, 40))
                .checkAssert((large, shift) -> {
                    long bytes = large >> shift;
                    assertThat(Size.parse(new Size(bytes).toString()).bytes()).isCloseTo(bytes, within(bytes / 200));
                });
    }
}
