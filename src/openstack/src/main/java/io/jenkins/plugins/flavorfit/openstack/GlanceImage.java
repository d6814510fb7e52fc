package io.jenkins.plugins.flavorfit.openstack;

import com.google.gson.JsonParser;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.cloud.CloudException;
import io.jenkins.plugins.flavorfit.engine.cloud.Failure.Kind;
import io.jenkins.plugins.flavorfit.engine.fit.Arch;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An image as Glance describes it.
 *
 * @param minDisk in GiB
 * @param minRam in MiB
 * @param blockDeviceMapping JSON; a snapshot of a server with volumes has it
 */
record GlanceImage(
        String id,
        @Nullable String name,
        @Nullable String status,
        long minDisk,
        long minRam,
        @Nullable Long size,
        @Nullable Long virtualSize,
        @Nullable String architecture,
        @Nullable String hwArchitecture,
        @Nullable String blockDeviceMapping) {

    GlanceImage {
        Objects.requireNonNull(id);
    }

    boolean isActive() {
        return "active".equals(status);
    }

    private record Device(
            @Nullable String destinationType, @Nullable String snapshotId, @Nullable Boolean deleteOnTermination) {
        boolean outlivesServer() {
            return ("volume".equals(destinationType) || snapshotId != null)
                    && !Boolean.TRUE.equals(deleteOnTermination);
        }
    }

    /** Nova makes the volumes that an image asks for, and they do not get our tag. */
    boolean leavesVolumes() {
        String devices = Texts.optional(blockDeviceMapping);
        return devices != null
                && Arrays.stream(Answers.read(JsonParser.parseString(devices), Device[].class))
                        .anyMatch(Device::outlivesServer);
    }

    /** Nova refuses a smaller root disk, or fails the server once it has unpacked the image. */
    long neededDiskBytes() {
        long content = Math.max(Objects.requireNonNullElse(size, 0L), Objects.requireNonNullElse(virtualSize, 0L));
        return Math.max(minDisk * Size.GIB, content);
    }

    /** Null if the image does not say. */
    @Nullable
    Arch arch() throws CloudException {
        String declared = Texts.optional(hwArchitecture == null ? architecture : hwArchitecture);
        try {
            return declared == null ? null : Arch.parse(declared);
        } catch (BadInputException e) {
            throw new CloudException(
                    Kind.REFUSED, "The image " + id + " is for " + declared + "; only x86_64 and arm64 are supported");
        }
    }
}
