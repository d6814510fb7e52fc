package io.jenkins.plugins.flavorfit.engine.learn;

import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an image takes of a root volume of any size, going by the volumes measured so far. */
final class Footprints {
    /** Volumes closer in size than this may both be too small to leave anything. */
    private static final long TELLING_BYTES = 2 * Size.GIB;

    private Footprints() {}

    /**
     * What jobs could use of a volume of this size.
     *
     * @param readings of one image's volumes, oldest first; at least one
     */
    static long usableBytes(List<Measurements.Reading> readings, long volumeBytes) {
        Measurements.Reading enough = smallestAsGood(readings);
        Measurements.Reading basis = enough == null ? readings.get(readings.size() - 1) : enough;
        long grown = volumeBytes - basis.nominalBytes();
        return Math.max(0, basis.usableBytes() + (enough == null ? grown : Math.min(0, grown)));
    }

    /**
     * An image that does not grow its file system would be given ever larger volumes. For such an image, this is the
     * smallest volume that left as much as the latest; for others it is null.
     */
    static Measurements.@Nullable Reading smallestAsGood(List<Measurements.Reading> readings) {
        if (readings.isEmpty()) {
            return null;
        }
        Measurements.Reading latest = readings.get(readings.size() - 1);
        return readings.stream()
                .filter(other -> {
                    long more = Math.abs(latest.nominalBytes() - other.nominalBytes());
                    return more >= TELLING_BYTES && Math.abs(latest.usableBytes() - other.usableBytes()) < more / 10;
                })
                .map(other -> other.nominalBytes() < latest.nominalBytes() ? other : latest)
                .min(Comparator.comparingLong(Measurements.Reading::nominalBytes))
                .orElse(null);
    }
}
