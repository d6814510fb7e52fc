package io.jenkins.plugins.flavorfit.engine.learn;

import java.util.List;

/** What an image takes of a root volume of any size, going by the volumes measured so far. */
final class Footprints {
    private Footprints() {}

    /**
     * What jobs could use of a volume of this size.
     *
     * @param readings of one image's volumes, oldest first; at least one
     */
    static long usableBytes(List<Measurements.Reading> readings, long volumeBytes) {
        Measurements.Reading latest = readings.get(readings.size() - 1);
        long usable = volumeBytes - (latest.nominalBytes() - latest.usableBytes());
        // An image that does not grow its file system would otherwise be given ever larger volumes.
        boolean stunted = readings.stream().anyMatch(other -> {
            long more = latest.nominalBytes() - other.nominalBytes();
            return more != 0 && Math.abs(latest.usableBytes() - other.usableBytes()) < Math.abs(more) / 10;
        });
        return Math.max(0, stunted ? Math.min(usable, latest.usableBytes()) : usable);
    }
}
